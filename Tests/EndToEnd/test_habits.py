"""Reminders, streaks, badges and summaries. The clock starts at noon on Sunday 10 January 2027."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from api_client import Site
from harness import START, Pacer, ms

ME = "/v1/members/a"
PLAN = {"gender": "male", "goal": "stay fit", "location": "home"}


def just_before(time):
    moment = datetime.fromisoformat(time) - timedelta(milliseconds=1)
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def begin(pacer, now=START, zone="UTC", **fields):
    pacer("init", "--sandbox", "--now", now)
    fields = {"id": "a", "email": "a@example.com", "timezone": zone} | fields
    pacer.add_members(",".join(fields), ",".join(fields.values()))
    return pacer


def report(pacer, kind, time, **columns):
    at = int(datetime.fromisoformat(time).timestamp() * 1000)
    row = {"member": "a", "kind": kind, "at": at, "idempotency_key": time} | columns
    marks = ",".join("?" * len(row))
    pacer.sql(f"INSERT INTO pacer_inbox_activity ({','.join(row)}) VALUES ({marks})", *row.values())


def log(site, kind, day, **more):
    body = {f"{kind}_id": str(day), "at": f"2027-01-{day:02}T08:00:00Z"} | more
    return site.service.post(f"{ME}/{kind}s", body)


def times(pacer, type):
    return [event["due_at"] for event in pacer.events(type)]


def data(pacer, type, field):
    return [event["data"][field] for event in pacer.events(type)]


def assert_fires_at(pacer, type, due):
    earlier = times(pacer, type)
    pacer.tick(just_before(due))
    assert times(pacer, type) == earlier
    pacer.tick(due)
    assert times(pacer, type) == [*earlier, due]


@pytest.mark.parametrize(
    "now, when, first, second",
    [
        (START, "18:00,mon,wed", "2027-01-11T16:00:00Z", "2027-01-13T16:00:00Z"),
        (START, "20:00 15:00", "2027-01-10T13:00:00Z", "2027-01-10T18:00:00Z"),
        ("2027-04-29T12:00:00Z", "00:15,00:45", "2027-04-29T22:00:00Z", "2027-04-30T21:15:00Z"),
        ("2027-10-28T12:00:00Z", "23:30", "2027-10-28T20:30:00Z", "2027-10-29T21:30:00Z"),
        ("2028-02-28T12:00:00Z", "07:00", "2028-02-29T05:00:00Z", "2028-03-01T05:00:00Z"),
    ],
)
def test_a_reminder_comes_at_its_local_time_even_in_quiet_hours(bare, now, when, first, second):
    begin(bare, now, "Africa/Cairo")("members", "reminders", "a", f"workout={when}")
    assert_fires_at(bare, "reminder.due", first)
    assert_fires_at(bare, "reminder.due", second)
    assert times(bare, "message.sent") == [first, second]


@pytest.mark.parametrize("now, sent", [("19:00:00", 1), ("19:00:00.001", 0)])
def test_after_an_outage_only_a_reminder_of_the_last_hour_goes_out(bare, now, sent):
    begin(bare)("members", "reminders", "a", "meal=18:00")
    bare.tick(f"2027-06-01T{now}Z")
    assert times(bare, "reminder.due") == ["2027-06-01T18:00:00Z"] * sent
    assert len(bare.events("message.sent")) == sent
    assert bare.json("members", "reminders", "a")["meal"]["next_at"] == "2027-06-02T18:00:00Z"


def test_a_reminder_is_skipped_once_logged_even_if_it_is_queued(bare):
    begin(bare)("members", "reminders", "a", "meal=18:00", "workout=18:00")
    report(bare, "meal", START)
    bare("pause", "outbox")
    bare.tick("2027-01-10T18:00:00Z")
    assert data(bare, "reminder.skipped", "reason") == ["logged"]
    assert data(bare, "reminder.due", "kind") == ["workout"]
    report(bare, "workout", "2027-01-10T18:00:00Z")
    bare("resume", "outbox")
    bare("tick")
    results = bare.sql("SELECT result FROM pacer_outbox WHERE kind = 'workout-reminder'")
    assert results == [("it is no longer true",)]


def test_deadlines_follow_a_change_of_zone_and_none_repeats(bare):
    begin(bare, zone="Asia/Riyadh")("members", "reminders", "a", "workout=18:00")
    report(bare, "meal", START)
    bare.tick("2027-01-10T15:00:00Z")
    bare.add_members("id,email,timezone", "a,a@example.com,America/New_York")
    assert_fires_at(bare, "summary.created", "2027-01-11T14:00:00Z")
    assert_fires_at(bare, "reminder.due", "2027-01-11T23:00:00Z")
    assert_fires_at(bare, "streak.broken", "2027-01-12T05:00:00Z")
    assert len(bare.events("reminder.due")) == 2


@pytest.mark.parametrize(
    "now, due",
    [
        (START, "2027-01-11T22:00:00Z"),
        ("2027-04-28T12:00:00Z", "2027-04-29T22:00:00Z"),
        ("2027-10-27T12:00:00Z", "2027-10-28T22:00:00Z"),
        ("2028-02-28T12:00:00Z", "2028-02-29T22:00:00Z"),
    ],
)
def test_a_streak_breaks_once_at_the_end_of_the_missed_day(bare, now, due):
    report(begin(bare, now, "Africa/Cairo"), "meal", now)
    assert_fires_at(bare, "streak.broken", due)
    bare.tick("2028-06-01T00:00:00Z")
    assert times(bare, "streak.broken") == [due]


def test_rest_days_carry_a_workout_streak_but_not_a_meal_streak(bare):
    begin(bare, **PLAN)  # Workouts on the 10th, 12th, 14th and 17th.
    bare.move_clock("2027-01-14T12:00:00Z")
    report(bare, "meal", START)
    for day in (10, 12, 14):
        report(bare, "workout", f"2027-01-{day}T12:00:00Z")
    bare("tick")
    assert_fires_at(bare, "streak.broken", "2027-01-18T00:00:00Z")
    assert [event["data"] for event in bare.events("streak.broken")] == [
        {"kind": "meal", "length": 1, "missed_on": "2027-01-11"},
        {"kind": "workout", "length": 3, "missed_on": "2027-01-17"},
    ]


def test_a_late_report_repairs_a_streak_and_earns_its_badge_once(site):
    site.join("a")
    for day in (10, 11, 12, 14, 15, 16):
        site.travel(f"2027-01-{day}T13:00:00Z")
        streaks = log(site, "workout", day)["streaks"]
    assert (streaks["workout"]["length"], streaks["meal"]["length"]) == (3, 0)
    assert data(site.pacer, "streak.broken", "missed_on") == ["2027-01-13"]
    assert log(site, "workout", 13)["streaks"]["workout"]["length"] == 7
    assert log(site, "workout", 13)["is_new"] is False
    assert log(site, "workout", 9)["streaks"]["workout"]["total"] == 8
    assert data(site.pacer, "streak.repaired", "length") == [7]
    assert data(site.pacer, "badge.awarded", "badge") == ["first_workout", "7_day_streak"]

    site.travel("2027-01-18T09:00:00Z")
    assert site.service.get(f"{ME}/habits")["streaks"]["workout"]["length"] == 0
    assert log(site, "workout", 17)["streaks"]["workout"]["length"] == 9
    assert data(site.pacer, "streak.repaired", "length") == [7, 9]


def test_a_long_streak_and_its_badges_outlive_the_activity_log(bare):
    begin(bare)
    days = [(datetime.fromisoformat(START) + timedelta(n)).isoformat() for n in range(100)]
    for part, badges in ((days[:9], ["7_day_streak"]), (days[9:], ["7_day_streak", "10_meals"])):
        for day in part:
            report(bare, "meal", day)
        bare.tick(part[-1])
        assert data(bare, "badge.awarded", "badge") == badges
        bare.sql("DELETE FROM pacer_activity_log")
    assert bare.json("members", "show", "a")["habits"]["streaks"]["meal"]["length"] == 100
    assert bare.value("SELECT count(*) FROM pacer_streak_days") == 62


def test_the_summary_covers_the_local_week_and_stops_for_an_idle_member(bare):
    site = Site(begin(bare, zone="Asia/Riyadh", **PLAN))
    site.join("idle")
    site.travel("2027-01-17T22:00:00Z")
    log(site, "workout", 12)
    log(site, "workout", 14)
    log(site, "meal", 1, at="2027-01-10T21:00:00Z", calories=600, protein_g=30.4, fat_g=20)
    log(site, "meal", 2, at="2027-01-17T21:00:00Z", calories=999)
    report(bare, "meal", "2027-01-17T20:59:59Z", calories="450", protein_g=12.4, carbs_g=70)
    site.travel(just_before("2027-01-18T06:00:00Z"))
    assert site.sent("weekly-summary") == []
    site.travel("2027-01-18T06:00:00Z")
    [mail] = site.sent("weekly-summary")
    for line in ("2 of 3 planned (67%)", "logged: 2\n", "1050 kcal", "Protein: 43 g", "Fat: 20 g"):
        assert line in mail["body"]
    week = site.service.get(f"{ME}/week?to=2027-01-17").json
    assert [event["data"] for event in bare.events("summary.created")] == [week]
    site.travel("2027-03-01T12:00:00Z")
    assert data(bare, "summary.created", "to") == ["2027-01-17", "2027-01-24"]
    assert bare.sql("SELECT due_at FROM pacer_summaries") == [(None,)]


def test_the_daemon_a_late_tick_and_a_request_agree(bare):
    end, results = "2027-01-19T18:30:00Z", []
    for way in ("daemon", "tick", "request"):
        (bare.folder / way).mkdir()
        pacer = Pacer(bare.folder / way)
        pacer.processes = bare.processes
        begin(pacer, **PLAN)("members", "reminders", "a", "workout=18:00,tue")
        report(pacer, "workout", START)
        report(pacer, "meal", START, calories=500)
        pacer("tick")
        if way == "daemon":
            Site(pacer).travel(end)
        else:
            pacer("tick" if way == "tick" else "status", "--now", end)
        member = pacer.json("members", "show", "a")
        last = [pacer.events(t)[-1] for t in ("reminder.due", "summary.created", "streak.broken")]
        results.append(
            (member["habits"], member["reminders"], [(e["due_at"], e["data"]) for e in last])
        )
    assert results[0] == results[1] == results[2]


def test_reminders_are_set_over_the_api_and_bad_input_changes_nothing(site):
    site.join("a")
    body = {"times": ["7:30"], "days": ["Friday", "mon"]}
    shown = {"times": ["07:30"], "days": ["mon", "fri"], "next_at": "2027-01-11T07:30:00Z"}
    assert site.service.put(f"{ME}/reminders/meal", body)["meal"] == shown
    for bad in ({"times": []}, {"times": ["25:00"]}, body | {"days": []}, body | {"days": [[]]}):
        site.service.put(f"{ME}/reminders/meal", bad, expect=(400, 422))
    site.service.put(f"{ME}/reminders/nap", body, expect=(400, 422))
    assert "no time" in site.pacer("members", "reminders", "a", "meal=mon", status=2).stderr
    for bad in ({"calories": -1}, {"fat_g": 1e300}, {"at": "2027-01-11T00:00Z"}, {"meal_id": ""}):
        site.service.post(f"{ME}/meals", {"meal_id": "m"} | bad, expect=(400, 422))
    assert site.service.get(f"{ME}/week")["meals"] == 0
    assert site.service.get(f"{ME}/reminders")["meal"] == shown
    assert site.service.delete(f"{ME}/reminders/meal")["meal"] is None


def test_a_deleted_member_keeps_no_deadline(bare):
    begin(bare)("members", "reminders", "a", "workout=18:00")
    report(bare, "meal", START)
    bare("tick")
    bare("members", "delete", "a")
    bare.tick("2027-01-12T18:00:00Z")
    for type in ("reminder.due", "streak.broken", "summary.created"):
        assert bare.events(type) == []
    assert bare.sql("SELECT due_at FROM pacer_reminders") == [(None,)]


def test_each_badge_is_announced_once_outside_quiet_hours_unless_turned_off(site):
    site.join("a")
    site.travel("2027-01-10T23:00:00Z")
    log(site, "workout", 9)
    log(site, "workout", 10)
    site.travel("2027-01-11T07:59:59.999Z")
    assert site.sent("badge-awarded") == []
    site.travel("2027-01-11T08:00:00Z")
    assert ["first workout" in mail["body"] for mail in site.sent("badge-awarded")] == [True]
    site.pacer("members", "preferences", "a", "badge-awarded=off")
    for day in range(1, 11):
        log(site, "meal", day)
    assert len(site.pacer.events("badge.awarded")) == 3
    assert len(site.sent("badge-awarded")) == 1


def test_packed_history_answers_as_it_was_reported(site):
    pacer, uuid = site.pacer, "0bd62288-957f-3b57-4dd8-f64aea7a4876"
    site.join("a")
    # As format 1 stored them.
    old = {"kind": "message", "warning": False, "used": 7, "limit": 20, "remaining": 13}
    old |= {"resets_at": "2027-02-01T00:00:00Z", "resets_on": "2027-02-01"}
    row = (uuid[::-1][:8] + uuid[8:], ms(START))
    pacer.sql("INSERT INTO pacer_activity_log VALUES (1, 'meal', ?, ?, '{\"fat_g\":1.5}')", *row)
    pacer.sql(
        "INSERT INTO pacer_usage_receipts VALUES (1, ?, 'message', ?, ?)", *row, json.dumps(old)
    )
    meals = {row[0]: 1.5, uuid: 32.25, uuid.upper(): 0.0, "own": 1 / 3}
    for id, fat in [*meals.items()] * 2:
        pacer.insert("activity", member="a", kind="meal", idempotency_key=id, fat_g=fat)

    def use(key):
        headers = {"Idempotency-Key": key}
        return site.service.post("/v1/members/a/usage", {"kind": "message"}, headers=headers).json

    receipts = {id: use(id) for id in meals}
    assert [receipt["used"] for receipt in receipts.values()] == [7, 1, 2, 3]
    assert {id: use(id) for id in meals} == receipts
    data = site.service.get("/v1/members/a/export")["data"]
    assert {row["key"]: row["receipt"] for row in data["usage_receipts"]} == receipts
    assert len(data["activity_log"]) == len(meals)
    assert {row["id"]: row["data"] for row in data["activity_log"]} == {
        id: {"fat_g": fat} for id, fat in meals.items()
    }
