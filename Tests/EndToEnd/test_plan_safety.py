"""Who is held back, what their coach is told, and what becomes of the reasons."""

import json

import pytest
from test_formats import load
from test_plans import FIRST, NOUR, REFRESH, SECOND, WRITTEN, entries, slot

CHILD = {"age": 9, "weight_kg": 28, "height_cm": 133, "experience": "advanced", "days": 6}
ELDER = {"age": 78, "weight_kg": 130, "height_cm": 170, "experience": "beginner", "days": 6}
THIN = {"goal": "lose_weight", "age": 19, "weight_kg": 42, "height_cm": 172}
LIST = "/v1/members/sara/flagged-plans"
FOOD = f"{NOUR}/nutrition"


@pytest.fixture
def api(site):
    """The backend's client, where Nour has a coach and has answered nothing."""
    site.join("sara", role="coach")
    site.join("nour", tier="premium", coach="sara")
    return site.service


def answer(api, answers):
    api.post(f"{NOUR}/intake", answers)
    return api.get(f"{NOUR}/plan")


def listed(api):
    items = api.get(LIST)["items"]
    return [(item["id"], item["flag_reasons"], item["deficit_withheld"]) for item in items]


def keep_up(site, refreshes):
    """Logs enough workouts for a level at each refresh, and returns the levels."""
    levels = []
    for _ in range(refreshes):
        plan = site.service.get(f"{NOUR}/plan")
        for n in range(plan["workouts_planned"]):
            site.service.post(f"{NOUR}/workouts", {"workout_id": f"{plan['number']}/{n}"})
        site.travel(plan["refreshes_at"])
        levels.append(site.service.get(f"{NOUR}/plan")["level"])
    return levels


def test_a_child_who_says_advanced_is_held_back_and_the_coach_learns_why(site, api):
    plan = answer(api, FIRST | CHILD)
    assert (len(plan["workouts"]), plan["flagged"], plan["flag_reasons"]) == (3, True, ["minor"])
    first = plan["workouts"][0]["exercises"][0]
    assert (first["id"], first["sets"], first["min_reps"]) == ("goblet-squat", 2, 10)
    assert api.get(f"{NOUR}/intake")["answers"]["days"] == 6
    assert listed(api) == [("nour", ["minor"], None)]
    [event] = site.pacer.events("plan.flagged")
    assert event["data"] == {"plan": 1, "reasons": ["minor"]}
    [mail] = site.sent("plan-flagged")
    assert (
        mail["body"]
        .strip()
        .endswith("app.\n- Days and load are held back, because the member is a minor.")
    )
    explained = site.pacer("explain", "nour").stdout
    assert "held back for a minor" in explained and "(reasons: minor)" in explained
    assert "minor" in site.pacer("members", "plan", "nour").stdout
    assert site.pacer.json("members", "plan", "sara", "--flagged") == api.get(LIST)["items"]


def test_an_injured_heavy_beginner_of_78(api):
    plan = answer(api, FIRST | ELDER | {"goal": "lose_weight", "injuries": ["shoulder"]})
    assert plan["flag_reasons"] == ["older_beginner", "high_bmi_beginner"]
    assert len(plan["workouts"]) == 3
    lunge = slot(plan, "dumbbell-lunge")
    assert (lunge["id"], lunge["replaced_for"]) == ("goblet-squat", "held_back")
    # 1.8 g for each of the 72.25 kg that are a BMI of 25 at 170 cm.
    assert api.post(FOOD)["protein_g"] == 130


def test_a_knee_in_a_gym_plan_is_flagged_and_rests_suit_the_substitutes(api):
    plan = answer(api, FIRST | SECOND | {"injuries": ["knee"]})
    quads = [entry for entry in entries(plan["workouts"]) if entry["muscle"] == "quads"]
    assert (sum(e["sets"] for e in quads), {e["rest_seconds"] for e in quads}) == (12, {60})
    assert plan["flag_reasons"] == ["main_lifts_lost"]
    before = slot(plan, "dumbbell-lunge")
    swap = f"{NOUR}/plan/slots/dumbbell-lunge/swap"
    after = slot(api.put(swap, {"exercise": "quad-set"}), "dumbbell-lunge")
    assert after == before | {"id": "quad-set", "name": "Quad set", "replaced_for": "swap"}


def test_only_a_new_reason_is_told_again_and_a_stale_one_is_dropped(site, api):
    answer(api, FIRST | CHILD)
    answer(api, {"weight_kg": 29})
    site.travel(REFRESH)
    site.advance("12h")
    assert len(site.sent("plan-flagged")) == 1
    answer(api, {"injuries": ["knee"]})
    _, second = site.sent("plan-flagged")
    assert "is a minor" in second["body"] and "main lifts" in second["body"]
    site.advance("11h")
    answer(api, {"age": 30, "injuries": []})
    assert listed(api) == [("nour", ["underweight"], None)]
    assert answer(api, {"weight_kg": 40})["flag_reasons"] == []
    site.advance("12h")
    assert (len(site.pacer.events("plan.flagged")), len(site.sent("plan-flagged"))) == (3, 2)


def test_a_starter_plan_is_held_back_and_a_later_coach_sees_it(site):
    site.join("sara", role="coach")
    site.join("nour")
    plan = answer(site.service, FIRST | THIN)
    assert (plan["template"], plan["flag_reasons"]) == ("starter-stay-fit-gym", ["underweight"])
    assert max(entry["sets"] for entry in entries(plan["workouts"])) == 2
    assert listed(site.service) == []
    site.service.patch(NOUR, {"coach": "sara"})
    assert listed(site.service) == [("nour", ["underweight"], None)]


def test_progress_is_capped_and_a_running_plan_comes_down_to_the_cap(site, api):
    answer(api, FIRST)
    assert keep_up(site, 5) == [1, 2, 3, 4, 5]
    plan = answer(api, {"age": 66})
    assert (plan["number"], plan["level"]) == (6, 3)
    assert keep_up(site, 1) == [3]
    assert answer(api, {"experience": "intermediate"})["flagged"] is False
    assert keep_up(site, 1) == [4]


def test_a_birth_date_counts_until_the_refresh_after_the_birthday(site, api):
    answer(api, FIRST | SECOND | {"goal": "lose_weight"})
    assert api.post(FOOD)["deficit_withheld"] is None
    api.put(f"{NOUR}/age", {"birth_date": "2009-01-25"})
    assert api.get(f"{NOUR}/plan")["flag_reasons"] == ["minor"]
    assert api.get(FOOD)["deficit_withheld"] == "minor"
    site.travel("2027-01-24T23:59:59.999Z")
    assert api.post(FOOD)["deficit_withheld"] == "minor"
    site.advance("1ms")
    assert api.post(FOOD)["deficit_withheld"] is None
    assert len(api.get(f"{NOUR}/plan")["workouts"]) == 3
    site.travel("2027-02-07T00:00:00Z")
    assert len(api.get(f"{NOUR}/plan")["workouts"]) == 4


def test_the_limits_are_settings(pacer):
    pacer.configure("[Plans]\nHoldBackOverBMI=27.5\nHeldBackDays=2\nHeldBackSets=1")
    header = "id,email,gender,goal,location,weight,height"
    pacer.add_members(header, "a,a@example.com,male,stay_fit,home,110,200")
    assert pacer.json("members", "plan", "a")["workouts_planned"] == 6
    pacer("members", "edit", "a", "weight=111")
    plan = pacer.json("members", "plan", "a")
    assert ([day["day"] for day in plan["workouts"]], plan["workouts_planned"]) == ([1, 5], 4)
    assert {entry["sets"] for entry in entries(plan["workouts"])} == {1}
    for bad, cause in [("nan", "not a body mass index"), ("9", "Use 25 to 60")]:
        pacer.configure(f"[Plans]\nHoldBackOverBMI={bad}")
        done = pacer("check", status=2)
        assert cause in done.stdout + done.stderr


def test_no_swap_gets_round_it_even_if_locked_or_for_one_day(api):
    squat = f"{NOUR}/plan/slots/goblet-squat"
    answer(api, FIRST)
    api.put(f"{squat}/swap", {"exercise": "dumbbell-step-up"})
    api.put(f"{squat}/swap", {"exercise": "dumbbell-lunge", "day": 1})
    api.put(f"{squat}/lock")
    assert slot(answer(api, {"age": 70}), "goblet-squat")["id"] == "goblet-squat"
    api.delete(f"{squat}/lock")
    assert api.get(f"{squat}/alternatives")["items"] == []
    for day in ({}, {"day": 1}):
        refused = api.put(f"{squat}/swap", day | {"exercise": "dumbbell-lunge"}, expect=None)
        assert refused["code"] == "swap_not_allowed"


def test_a_coachs_own_plans_are_not_held_back(site, api):
    answer(api, FIRST | CHILD)
    heavy = {"id": "back-squat", "sets": 5, "reps": 5, "rest_seconds": 180}
    week = [{"day": day, "title": "Legs", "exercises": [heavy]} for day in range(1, 5)]
    api.post(f"{NOUR}/coach-plan", WRITTEN | {"workouts": week})
    api.put(FOOD, {"calories": 1200, "protein_g": 90, "carbs_g": 120, "fat_g": 40})
    answer(api, {"goal": "lose_weight"})
    site.travel(REFRESH)
    plan = api.get(f"{NOUR}/plan")
    given = [(e["id"], e["sets"], e["min_reps"]) for e in entries(plan["workouts"])]
    assert (given, api.get(FOOD)["calories"]) == ([("back-squat", 5, 5)] * 4, 1200)
    assert listed(api) == []
    assert api.get(f"{NOUR}/plan/slots/back-squat/alternatives")["items"] == []


def test_the_underweight_get_no_deficit_and_the_coach_is_told_once(site, api):
    api.post(f"{NOUR}/intake", THIN | {"gender": "female"})
    for _ in range(2):
        plan = api.post(FOOD)
        # (420 + 1075 - 95 - 161) * 1.375 = 1704
        assert (plan["calories"], plan["deficit_withheld"]) == (1700, "underweight")
    [mail] = site.sent("nutrition-flagged")
    assert "they are underweight" in mail["body"]
    assert (listed(api), api.get(LIST)["items"][0]["plan"]) == ([("nour", [], "underweight")], 0)
    assert "deficit is withheld (underweight)" in site.pacer("explain", "nour").stdout
    api.put(FOOD, {"calories": 1900, "protein_g": 90, "carbs_g": 250, "fat_g": 60})
    assert listed(api) == []


def test_missing_answers_withhold_the_deficit_without_a_flag(site, api):
    api.post(f"{NOUR}/intake", {"gender": "female", "goal": "lose_weight", "age": 30})
    plan = api.post(FOOD)
    assert (plan["calories"], plan["deficit_withheld"]) == (2000, "incomplete_intake")
    assert (listed(api), site.sent("nutrition-flagged")) == ([], [])


def test_a_running_deficit_ends_with_underweight_and_the_window_stays(site):
    api = site.service
    site.join("nour")
    api.post(f"{NOUR}/intake", THIN | {"gender": "female", "weight_kg": 60})
    first = api.post(FOOD)
    site.advance("2d")
    api.post(f"{NOUR}/intake", {"weight_kg": 54.8})
    assert api.get(FOOD).json == first.json
    api.post(f"{NOUR}/intake", {"weight_kg": 54.7})
    plan = api.get(FOOD)
    assert (first["calories"], plan["calories"]) == (1560, 1880)
    assert (plan["deficit_withheld"], plan["expires_at"]) == ("underweight", first["expires_at"])
    api.post(f"{NOUR}/intake", {"weight_kg": 60})
    assert api.get(FOOD).json == plan.json
    assert len(site.pacer.events("nutrition.revised")) == 1


def test_reasons_are_exported_and_leave_an_anonymised_copy_and_a_purged_store(site, api):
    def traces():
        rows = [line for line in pacer.dump() if line.startswith("INSERT")]
        return [line for line in rows if "underweight" in line]

    pacer = site.pacer
    answer(api, FIRST | THIN)
    api.post(FOOD)
    api.put(f"{NOUR}/plan/slots/leg-press/swap", {"exercise": "leg-extension", "day": 5})
    assert len(site.sent("plan-flagged") + site.sent("nutrition-flagged")) == 2
    export = pacer("members", "export", "nour").stdout
    assert all(word in export for word in ("flag_reasons", "deficit_withheld", "day_swaps"))
    pacer("sandbox", pacer.db, "copy.db", "--anonymise")
    assert b"underweight" not in (pacer.folder / "copy.db").read_bytes().replace(
        b"'minor', 'underweight'", b""
    )
    assert len(traces()) >= 6
    pacer("members", "delete", "nour")
    site.advance("8d")
    assert traces() == []
    assert pacer.sql("SELECT * FROM pacer_plan_day_swaps") == []


def test_plans_of_release_1_are_corrected_after_the_upgrade(bare):
    load(bare, 1)
    layla, emre, sara = 2, 4, 6
    size = "UPDATE pacer_intakes SET age = ?, weight_kg = ?, height_cm = ? WHERE member = ?"
    bare.sql(size, 9, 28, 133, emre)
    bare.sql(size, 19, 42, 172, layla)
    bare.sql("UPDATE pacer_nutrition_plans SET calories = 1360 WHERE member = ?", layla)
    bare.sql("INSERT INTO pacer_intakes (member, weight_kg) VALUES (?, 130)", sara)
    bare.sql("UPDATE pacer_nutrition_plans SET protein = 186 WHERE member = ?", sara)
    windows = bare.sql("SELECT * FROM pacer_nutrition")
    bare("init")
    bare("tick")
    plan = bare.json("members", "plan", "emre")
    assert (len(plan["workouts"]), plan["flag_reasons"][:2]) == (3, ["minor", "main_lifts_lost"])
    assert bare.json("members", "plan", "emre", 4)["flag_reasons"] == []
    latest = "SELECT calories, protein FROM pacer_nutrition_plans WHERE member = ? ORDER BY -id"
    assert [bare.sql(latest, key)[0] for key in (layla, sara)] == [(1700, 76), (2200, 107)]
    assert bare.sql("SELECT * FROM pacer_nutrition") == windows
    flagged = bare.json("members", "plan", "selin", "--flagged")
    assert [(m["id"], m["deficit_withheld"]) for m in flagged] == [
        ("emre", None),
        ("layla", "underweight"),
    ]
    assert bare.events("intake.completed") == []
    assert bare.json("verify")["ok"]


def test_a_flag_of_release_1_keeps_its_reason_and_its_waiting_message(bare):
    load(bare, 1)
    bare.sql("UPDATE pacer_routines SET flagged = 1 WHERE key = 5")
    bare.sql(
        """INSERT INTO pacer_outbox (id, kind, channel, route, member, data, created_at, due_at)
        VALUES ('old', 'plan-flagged', 'email', 'email', 1, ?, 1802077200000, 1802077200000)""",
        json.dumps({"member": "emre"}),
    )
    bare("init")
    assert bare.json("members", "plan", "emre")["flag_reasons"] == ["weekly_sets"]
    assert [m["id"] for m in bare.json("members", "plan", "selin", "--flagged")] == ["emre"]
    key = bare.value("SELECT key FROM pacer_outbox WHERE id = 'old'")
    assert "set sayısı yetersiz" in bare("outbox", "preview", key).stdout


def test_a_new_coach_is_told_of_both_flags(site, api):
    answer(api, FIRST | SECOND | THIN)
    api.post(FOOD)
    site.join("deniz", role="coach")
    for _ in range(2):
        api.patch(NOUR, {"coach": "deniz"})
    told = [sent["kind"] for sent in site.sent() if sent["to"] == "deniz@example.com"]
    assert told == ["plan-flagged", "nutrition-flagged"]


def test_a_long_walk_swapped_for_burpees_is_done_in_rounds(api):
    answer(api, FIRST | {"goal": "stay_fit", "location": "home"})
    api.put(f"{NOUR}/plan/slots/brisk-walk/swap", {"exercise": "burpee"})
    burpees = [
        entry for entry in entries(api.get(f"{NOUR}/plan")["workouts"]) if entry["id"] == "burpee"
    ]
    assert {(entry["seconds"], entry["rest_seconds"]) for entry in burpees} == {(30, 60)}
