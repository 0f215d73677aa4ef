"""Customised plans, injuries, swaps, locks and coaches' own plans."""

import json
from collections import Counter
from itertools import combinations, product

import pytest
from harness import ROOT, START

FILES = ROOT / "Sources/PacerFitness/Plans/Files/plans"
INJURIES = ["shoulder", "knee", "lower_back", "ankle", "neck", "elbow", "wrist"]
MAJOR = ["chest", "back", "shoulders", "quads", "hamstrings", "glutes"]
FIRST = {"gender": "female", "goal": "build_muscle", "location": "gym"}
SECOND = {"age": 31, "weight_kg": 64.5, "height_cm": 168, "experience": "intermediate", "days": 4}
REFRESH = "2027-01-24T00:00:00Z"
NOUR = "/v1/members/nour"
PRESS = f"{NOUR}/plan/slots/incline-dumbbell-press"
SQUATS = {"id": "goblet-squat", "sets": 3, "reps": 8, "rest_seconds": 90}
WRITTEN = {"title": "Mine", "workouts": [{"day": 2, "title": "Legs", "exercises": [SQUATS]}]}


def entries(workouts):
    return [entry for workout in workouts for entry in workout["exercises"]]


def weekly_sets(workouts):
    return Counter(e["muscle"] for e in entries(workouts) for _ in range(e["sets"]))


def slot(plan, name="incline-dumbbell-press"):
    return next(entry for entry in entries(plan["workouts"]) if entry["slot"] == name)


def notices(site, kind):
    return site.pacer.sql(
        "SELECT m.id FROM pacer_outbox o JOIN pacer_members m ON m.key = o.member WHERE kind = ?",
        kind,
    )


@pytest.fixture
def api(site):
    """The backend's client, where Nour has a coach and a customised plan."""
    site.pacer.add_members("id,email,role", "sara,sara@example.com,coach")
    site.pacer.add_members("id,email,tier,coach", "nour,nour@example.com,premium,sara")
    site.service.post(f"{NOUR}/intake", FIRST | SECOND)
    return site.service


def test_every_combination_is_safe_and_keeps_its_volume_or_is_flagged(pacer):
    rows = [line.split(" | ") for line in (FILES / "standard.exercises").read_text().splitlines()]
    conflicts = {row[0]: set(row[4].split(", ")) for row in rows if len(row) > 4}
    hurts = [hurt for count in range(3) for hurt in combinations(INJURIES, count)]
    places, levels = ["home", "gym"], ["beginner", "intermediate", "advanced"]
    cases = list(product(["premium"], ["lose_weight"], range(2, 7), places, levels, hurts))
    goals = ["lose_weight", "build_muscle", "stay_fit"]
    cases += product(["freemium"], goals, [3], places, ["beginner"], hurts)
    pacer.add_members(
        "id,email,gender,tier,goal,days,location,experience,injuries",
        *(
            f"{n},m{n}@example.com,male,{','.join(map(str, case[:5]))},{';'.join(case[5])}"
            for n, case in enumerate(cases)
        ),
    )
    pacer("tick")
    made = pacer.sql("SELECT member, kind, workouts FROM pacer_view_plans")
    plans = {cases[int(member)]: (member, kind, json.loads(week)) for member, kind, week in made}
    events = pacer.events("plan.flagged")
    flagged = {event["member"] for event in events if "weekly_sets" in event["data"]["reasons"]}
    assert len(plans) == len(cases)
    assert len(flagged) < len(cases) / 10
    for case, (member, kind, week) in plans.items():
        tier, _, days, location, _, hurt = case
        assert (kind, len(week)) == ("customised" if tier == "premium" else "starter", days)
        for workout in week:
            ids = [entry["id"] for entry in workout["exercises"]]
            assert len(set(ids)) == len(ids), case
            assert not any(conflicts[id] & set(hurt) for id in ids), case
        if location == "home":
            assert {e["equipment"] for e in entries(week)} <= {"bodyweight", "band", "dumbbell"}
        sets, target = weekly_sets(week), weekly_sets(plans[(*case[:5], ())][2])
        assert all(sets[muscle] for muscle in MAJOR), case
        strays = any(abs(sets[m] - target[m]) > 0.15 * target[m] for m in MAJOR)
        assert strays == (member in flagged), case


def test_the_job_makes_plans_and_equal_ones_share_a_routine(pacer):
    rows = [f"{id},{id}@example.com,premium,male,stay fit,home,beginner,3" for id in "abc"]
    pacer.add_members("id,email,tier,gender,goal,location,experience,days", *rows)
    assert pacer.value("SELECT count(*) FROM pacer_plans") == 0
    pacer("run", "plan-generation", "--now", "2027-01-11T12:00:00Z")
    assert [event["due_at"] for event in pacer.events("plan.created")] == [START] * 3
    assert pacer.value("SELECT count(*) FROM pacer_routines") == 1
    assert "Day 5: Full body C" in pacer("members", "plan", "a").stdout
    assert pacer.json("members", "plan", "a", 1)["template"] == "customised-3-days-home"


def test_experience_and_goal_shape_the_plan(api):
    def lift(**answers):
        api.post(f"{NOUR}/intake", answers)
        day = api.get(f"{NOUR}/plan")["workouts"][0]["exercises"]
        return *(day[0][k] for k in ("id", "sets", "min_reps", "rest_seconds")), day[-1]["muscle"]

    assert lift() == ("bench-press", 4, 6, 150, "triceps")
    assert lift(experience="advanced") == ("bench-press", 5, 6, 150, "triceps")
    assert lift(experience="beginner") == ("dumbbell-bench-press", 3, 6, 150, "triceps")
    assert lift(goal="lose_weight") == ("dumbbell-bench-press", 3, 10, 75, "cardio")


def test_a_tier_change_switches_the_kind_and_keeps_old_plans(site, api):
    site.pacer.add_members("id,email,tier", "nour,nour@example.com,freemium")
    assert api.get(f"{NOUR}/plan")["kind"] == "starter"
    site.pacer.add_members("id,email,tier", "nour,nour@example.com,smart_premium")
    page = api.get(f"{NOUR}/plans?limit=2")
    assert [plan["kind"] for plan in page["items"]] == ["customised", "starter"]
    assert len(api.get(f"{NOUR}/plans?cursor={page['next_cursor']}")["items"]) == 1
    assert len(api.get(f"{NOUR}/plans/2")["workouts"]) == 3
    assert api.get(f"{NOUR}/plans/4", expect=404)["code"] == "plan_not_found"


def test_a_flag_reaches_the_coach_once(site, api):
    api.post(f"{NOUR}/intake", {"location": "home", "experience": "advanced", "injuries": ["neck"]})
    assert api.get("/v1/members/sara/flagged-plans")["items"] == []
    assert api.post(f"{NOUR}/intake", {"injuries": INJURIES})["plan"]["flagged"]
    site.travel(REFRESH)
    assert [item["id"] for item in api.get("/v1/members/sara/flagged-plans")["items"]] == ["nour"]
    assert notices(site, "plan-flagged") == [("sara",)]


def test_swaps_and_locks_survive_a_refresh(site, api):
    before = slot(api.get(f"{NOUR}/plan"))
    options = [item["id"] for item in api.get(f"{PRESS}/alternatives")["items"]]
    assert options == ["dumbbell-bench-press", "dumbbell-floor-press", "dumbbell-fly"]
    refused = api.put(f"{PRESS}/swap", {"exercise": "pec-deck"}, expect=range(400, 500))
    assert refused["code"] == "swap_not_allowed"
    api.put(f"{PRESS}/swap", {"exercise": "dumbbell-fly"})
    api.put(f"{PRESS}/lock")
    site.travel(REFRESH)
    plan = api.get(f"{NOUR}/plan")
    changes = {"id": "dumbbell-fly", "name": "Dumbbell fly", "replaced_for": "swap", "locked": True}
    assert (plan["number"], slot(plan)) == (2, before | changes)
    assert api.delete(f"{PRESS}/swap", expect=409)["code"] == "exercise_locked"
    api.put(f"{PRESS}/swap", {"exercise": options[0]}, expect=409)
    api.delete(f"{PRESS}/lock")
    assert slot(api.delete(f"{PRESS}/swap")) == before
    assert api.put(f"{NOUR}/plan/slots/flying/lock", expect=404)["code"] == "slot_not_found"


def test_a_swap_for_one_day_goes_before_one_for_all_and_survives_a_refresh(site, api):
    def rows(plan):
        return [entry["id"] for entry in entries(plan["workouts"]) if entry["slot"] == "band-row"]

    def also(query=""):
        items = api.get(f"{row}/alternatives{query}")["items"]
        return {item["id"]: item["also_on_days"] for item in items}

    row = f"{NOUR}/plan/slots/band-row"
    plain, down, straight = "band-row", "band-pulldown", "band-straight-arm-pulldown"
    site.pacer.add_members("id,tier,goal,location", "nour,freemium,lose_weight,home")
    assert also() == {down: [3], straight: []}
    assert rows(api.put(f"{row}/swap", {"exercise": down, "day": 1})) == [down, plain]
    assert also("?day=1") == {plain: [5], straight: []}
    assert rows(api.put(f"{row}/swap", {"exercise": down})) == [down, down]
    assert rows(api.put(f"{row}/swap", {"exercise": straight, "day": 5})) == [down, straight]
    assert rows(api.delete(f"{row}/swap?day=1")) == [plain, straight]
    site.travel(REFRESH)
    for injuries, expected in [(["shoulder"], [plain, plain]), ([], [plain, straight])]:
        api.post(f"{NOUR}/intake", {"injuries": injuries})
        assert rows(api.get(f"{NOUR}/plan")) == expected
    api.put(f"{row}/lock")
    assert api.delete(f"{row}/swap?day=5", expect=409)["code"] == "exercise_locked"
    api.put(f"{row}/swap", {"exercise": down, "day": 1}, expect=409)
    api.delete(f"{row}/lock")
    assert api.delete(f"{row}/swap?day=3", expect=404)["code"] == "slot_not_found"
    assert "1 to 7" in api.put(f"{row}/swap", {"exercise": down, "day": 8}, expect=400).text
    assert rows(api.delete(f"{row}/swap")) == [plain, plain]


def test_the_command_swaps_and_reverts(pacer):
    def rows(*words):
        week = pacer.json("members", "plan", "a", *words)["workouts"]
        return [entry["id"] for entry in entries(week) if entry["slot"] == "band-row"]

    pacer.add_members("id,email,gender,goal,location", "a,a@example.com,male,lose_weight,home")
    assert "band-pulldown" in pacer("members", "plan", "a", "--alternatives", "band-row").stdout
    swap = ["--swap", "band-row", "--for", "band-pulldown"]
    assert rows(*swap, "--day", 5) == ["band-row", "band-pulldown"]
    assert rows("--revert", "band-row") == ["band-row", "band-row"]
    for words in (swap[:2], swap[2:], ["--day", 1], [1, *swap], [*swap, "--day", 0]):
        pacer("members", "plan", "a", *words, status=2)


def test_each_intake_is_announced_once_unless_it_came_in_bulk(site):
    def announced():
        events = site.pacer.events("intake.completed")
        return [(event["member"], event["data"]["intake"]) for event in events]

    site.join("nour", gender="female", goal="stay_fit")
    assert announced() == []
    for answers in ({"location": "gym"}, {"location": "home"}, {"days": 3}):
        site.service.post(f"{NOUR}/intake", answers)
        assert announced() == [("nour", "first")]
    site.pacer.add_members("id,email,gender,goal,location", "old,o@example.com,male,stay_fit,gym")
    for member in ("nour", "old", "nour"):
        site.service.post(f"/v1/members/{member}/intake", SECOND)
    assert announced() == [("nour", "first"), ("nour", "second"), ("old", "second")]


def test_the_first_reading_of_a_followed_table_announces_no_intake(pacer):
    add = "INSERT INTO users VALUES (?1, ?1 || '@example.com', 'male', 'stay_fit', 'gym')"
    pacer.sql("CREATE TABLE users (id TEXT PRIMARY KEY, email, gender, goal, location)")
    pacer.sql(add, "old")
    pacer.configure("[Members]\nTable=users")
    pacer("tick")
    pacer.sql(add, "new")
    pacer("tick")
    assert len(pacer.events("plan.created")) == 2
    assert [event["member"] for event in pacer.events("intake.completed")] == ["new"]


def test_an_injury_overrules_a_swap_while_it_lasts(api):
    api.put(f"{PRESS}/swap", {"exercise": "dumbbell-fly"})
    api.post(f"{NOUR}/intake", {"injuries": ["shoulder"]})
    entry = slot(api.get(f"{NOUR}/plan"))
    assert (entry["id"], entry["replaced_for"]) == ("dumbbell-floor-press", "injury")
    api.put(f"{PRESS}/swap", {"exercise": "dumbbell-fly"}, expect=range(400, 500))
    api.post(f"{NOUR}/intake", {"injuries": []})
    assert slot(api.get(f"{NOUR}/plan"))["id"] == "dumbbell-fly"


def test_a_coachs_plan_starts_at_its_time_and_is_carried_on(site, api):
    api.post(f"{NOUR}/coach-plan", WRITTEN | {"title": "Old", "publish_at": "2027-01-11T09:00:00Z"})
    api.post(f"{NOUR}/coach-plan", WRITTEN | {"publish_at": "2027-01-12T09:00:00Z"})
    site.travel("2027-01-12T08:59:59.999Z")
    assert api.get(f"{NOUR}/plan")["kind"] == "customised"
    assert notices(site, "plan-published") == []
    site.advance("1ms")
    published = api.get(f"{NOUR}/plan")
    assert (published["title"], published["started_at"]) == ("Mine", "2027-01-12T09:00:00Z")
    assert notices(site, "plan-published") == [("nour",)]
    api.post(f"{NOUR}/intake", {"days": 3})
    site.travel(REFRESH)
    carried = api.get(f"{NOUR}/plan")
    assert (carried["number"], carried["workouts"]) == (3, published["workouts"])
    assert notices(site, "plan-carried-on") == [("sara",)]
    api.delete(f"{NOUR}/coach-plan")
    assert api.get(f"{NOUR}/plan")["template"] == "customised-3-days-gym"


def test_a_coach_edits_the_shown_plan_and_injuries_still_apply(site, api):
    week = api.get(f"{NOUR}/plan")["workouts"]
    week[0]["exercises"][0]["sets"] = 2
    api.post(f"{NOUR}/coach-plan", {"title": "Lighter", "workouts": week})
    assert api.get(f"{NOUR}/plan")["workouts"] == week
    api.post(f"{NOUR}/coach-plan", WRITTEN | {"publish_at": "2027-01-11T09:00:00Z"})
    assert api.delete(f"{NOUR}/coach-plan/waiting")["waiting"] is None
    api.post(f"{NOUR}/intake", {"injuries": ["knee"]})
    site.advance("2d")
    assert slot(api.get(f"{NOUR}/plan"), "back-squat")["id"] == "band-knee-lockout"


def test_a_faulty_plan_is_refused_with_its_place(api):
    for fault in [{"id": "flying"}, {"sets": 0}, {"reps": 2**62}, {"seconds": 30}, {"sets": "3"}]:
        week = [{"day": 1, "title": "A", "exercises": [SQUATS | fault]}]
        answer = api.post(f"{NOUR}/coach-plan", WRITTEN | {"workouts": week}, expect=400)
        assert answer["detail"].startswith("workouts[0]: exercises[0]: ")
    assert api.get(f"{NOUR}/plan")["number"] == 1


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("back-squat ", "back-sqat ", "plan:11: unknown exercise 'back-sqat'"),
        (
            "Location=gym",
            "Location=gym\nGoal=stay_fit",
            "no customised template is left for 2 days",
        ),
        ("Kind=customised", "Kind=coach", "cannot be a coach's plan"),
    ],
)
def test_check_finds_faults_in_an_overridden_template(pacer, old, new, message):
    text = (FILES / "customised-2-days-gym.plan").read_text()
    pacer.write("own/customised-2-days-gym.plan", text)
    pacer("check", "--jobs", "own")
    pacer.write("own/customised-2-days-gym.plan", text.replace(old, new))
    done = pacer("check", "--jobs", "own", status=2)
    assert message in done.stdout + done.stderr
