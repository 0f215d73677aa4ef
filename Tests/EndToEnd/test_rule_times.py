"""When a rule file's deadlines fall: both sides of each kind."""

import json

import pytest
from harness import ms
from shop import NOTE

DUE = "Due=updated_at + 2h"
ONE = "2027-01-10T13:00:00Z"


def test_each_form_that_an_orm_writes_means_the_same_time(shop):
    forms = [
        ONE,
        "2027-01-10 13:00:00",
        "2027-01-10 13:00:00.000000",
        "2027-01-10T13:00",
        "2027-01-10T15:00:00+02:00",
        "2027-01-10 08:00:00.000 -05:00",
        "2027-01-10 13:00:00 UTC",
        "2027-01-10 12:59:59.999001",
        ms(ONE),
        ms(ONE) // 1000,
        ms(ONE) / 1000,
        str(ms(ONE)),
    ]
    for key, form in enumerate([*forms, None, ""]):
        shop.add(key, form)
    shop.load(DUE)
    shop.expect("2027-01-10T15:00:00Z", *range(len(forms)))
    assert shop.pacer.problems() == ""


def test_a_bare_date_begins_in_the_rows_zone_then_the_members_then_the_rules(shop):
    shop.add(1, "2027-01-15", user_id="omar", zone="Asia/Tokyo")
    shop.add(2, "2027-01-15", user_id="omar")
    shop.add(3, "2027-01-15")
    shop.load("Due=updated_at - 1d", "Member=user_id", "Zone=zone", "TimeZone=America/New_York")
    shop.expect("2027-01-13T15:00:00Z", 1)
    shop.expect("2027-01-13T22:00:00Z", 2)
    shop.expect("2027-01-14T05:00:00Z", 3)


def test_at_is_the_first_such_local_time_at_or_after(shop):
    shop.add(1, "2027-01-10T15:00:00Z", user_id="layla")
    shop.add(2, "2027-01-10T15:00:00.001Z", user_id="layla")
    shop.load("Due=updated_at + 10d", "At=18:00", "Member=user_id")
    shop.expect("2027-01-20T15:00:00Z", 1)
    shop.expect("2027-01-21T15:00:00Z", 2)


@pytest.mark.parametrize(
    "timing", [("Due=updated_at", "At=00:30", "Every=1d"), ("Schedule=30 0 * * *",)]
)
def test_cairos_missing_hour_fires_at_its_end(shop, timing):
    shop.pacer.move_clock("2027-04-28T12:00:00Z")
    shop.add(1, "2027-04-29", user_id="omar")
    shop.load(*timing, "Member=user_id")
    for due in ["2027-04-28T22:30:00Z", "2027-04-29T22:00:00Z", "2027-04-30T21:30:00Z"]:
        shop.expect(due, 1)


def test_an_anchor_in_the_missing_hour_keeps_its_time_of_day(shop):
    shop.add(1, "2027-04-30", user_id="omar")
    shop.load("Due=updated_at", "Every=1w", "Member=user_id")
    shop.expect("2027-04-29T22:00:00Z", 1)
    shop.expect("2027-05-06T21:00:00Z", 1)


@pytest.mark.parametrize(
    "timing", [("Due=updated_at", "At=23:30", "Every=1d"), ("Schedule=30 23 * * *",)]
)
def test_cairos_repeated_hour_fires_once(shop, timing):
    shop.pacer.move_clock("2027-10-28T12:00:00Z")
    shop.add(1, "2027-10-28", user_id="omar")
    shop.load(*timing, "Member=user_id")
    shop.expect("2027-10-28T20:30:00Z", 1)
    shop.expect("2027-10-29T21:30:00Z", 1)


def test_29_february_and_month_ends_clamp_and_return(shop):
    shop.add(1, "1996-02-29")
    shop.load("Due=updated_at", "At=09:00", "Every=1y")
    for day in ["2027-02-28", "2028-02-29", "2029-02-28"]:
        shop.expect(f"{day}T09:00:00Z", 1)
    shop.pacer.sql("DELETE FROM carts")
    shop.add(2, "2029-03-31 10:00:00")
    shop.load("Due=updated_at", "Every=1mo")
    for day in ["2029-03-31", "2029-04-30", "2029-05-31"]:
        shop.expect(f"{day}T10:00:00Z", 2)


@pytest.mark.parametrize(
    "timing", [("Due=updated_at", "At=09:00", "Every=1d"), ("Schedule=0 9 * * *",)]
)
def test_a_change_of_zone_neither_repeats_a_day_nor_skips_one(shop, timing):
    pacer = shop.pacer
    shop.add(1, "2027-01-11", user_id="layla")
    shop.load(*timing, "Member=user_id")
    shop.expect("2027-01-11T06:00:00Z", 1)
    pacer("members", "edit", "layla", "timezone=America/Los_Angeles")
    shop.expect("2027-01-12T17:00:00Z", 1)
    pacer.tick("2027-01-13T10:00:00Z")
    pacer("members", "edit", "layla", "timezone=Asia/Tokyo")
    pacer("tick")
    assert shop.fired()[2:] == [(1, "2027-01-13T10:00:00Z")]
    shop.expect("2027-01-14T00:00:00Z", 1)


def test_a_deadline_that_has_fired_does_not_follow_its_member_west(shop):
    shop.add(1, "2027-01-11", user_id="layla")
    shop.load("Due=updated_at", "At=09:00", "Member=user_id")
    shop.expect("2027-01-11T06:00:00Z", 1)
    shop.pacer("members", "edit", "layla", "timezone=America/Los_Angeles")
    shop.pacer.tick("2027-01-13T00:00:00Z")
    assert len(shop.fired()) == 1


@pytest.mark.parametrize(
    ("policy", "days"),
    [
        ((), [15]),
        (("Missed=all",), [11, 12, 13, 14, 15]),
        (("Missed=all", "Backlog=2"), [14, 15]),
        (("Missed=skip",), []),
        (("Missed=skip", "Grace=3h"), [15]),
    ],
)
@pytest.mark.parametrize("timing", [("Due=updated_at", "Every=1d"), ("Schedule=0 9 * * *",)])
def test_repeats_in_an_outage_follow_missed(shop, timing, policy, days):
    shop.add(1, "2027-01-11 09:00:00")
    shop.load(*timing, *policy)
    shop.pacer.tick("2027-01-15T12:00:00Z")
    assert shop.fired() == [(1, f"2027-01-{day}T09:00:00Z") for day in days]
    shop.expect("2027-01-16T09:00:00Z", 1)


def test_a_single_deadline_in_an_outage_fires_late_unless_missed_says_skip(shop):
    shop.rule(DUE, "Missed=skip", name="strict")
    shop.load(DUE, NOTE)
    shop.add(1, ONE)
    shop.pacer.tick("2027-03-01T00:00:00Z")
    assert shop.pacer.sql("SELECT * FROM fired") == [(1, ms("2027-01-10T15:00:00Z"))]
    assert shop.fired("strict") == []
    assert "Skipped, since it was 49d9h late" in shop.pacer("explain", "carts:1").stdout


def test_a_repeat_counts_from_when_its_row_came_even_if_nobody_was_looking(shop):
    pacer = shop.pacer
    shop.load("Due=updated_at", "Every=1y", "Where=state = 'open'")
    pacer.move_clock("2027-06-01T00:00:00Z")
    shop.add(1, "1990-03-05")
    shop.add(2, "1990-06-05")
    shop.add(3, "1990-06-05", state="muted")
    pacer.tick("2027-06-09T00:00:00Z")
    shop.set(3, state="open")
    pacer("tick")
    assert shop.fired() == [(2, "2027-06-05T00:00:00Z")]
    shop.expect("2028-03-05T00:00:00Z", 1)
    shop.expect("2028-06-05T00:00:00Z", 2, 3)


def test_nothing_from_before_the_rule_fires_until_backfill_says_so(shop):
    shop.add(1, "2027-01-10T09:59:59.999Z")
    shop.add(2, "2027-01-10T10:00:00Z")
    shop.load(DUE)
    assert [key for key, _ in shop.fired()] == [2]
    assert shop.verdict(1)["state"] == "before_rule"
    shop.load(DUE, "Backfill=yes")
    assert [key for key, _ in shop.fired()] == [2, 1]


def test_simulate_equals_the_real_run_and_the_clock_stops_at_each_deadline(shop, request):
    pacer = shop.pacer
    pacer.move_clock("2027-04-20T00:00:00Z")
    for key in range(12):
        shop.add(key, f"2027-04-{20 + key % 9} 0{key % 10}:10", user_id=["omar", "layla"][key % 2])
    shop.rule(DUE, "Member=user_id", "Message=cart", "Where=id != 3")
    shop.rule("Due=updated_at", "At=00:30", "Every=3d", "Member=user_id", NOTE, name="again")
    shop.rule("Schedule=0 18 * * FRI", "Member=user_id", name="weekly")
    pacer.add_job("follow", "On=cart.due", "Delay=1d", "SQL=DELETE FROM carts WHERE id = 4")
    pacer("tick")
    before, last = pacer.dump(), pacer.events()[-1]["id"]
    lines = pacer("simulate", "--until", "2027-05-10", "--events").stdout.splitlines()
    assert pacer.dump() == before
    site = request.getfixturevalue("site")
    load = {job["job"]: job["total"] for job in site.admin.get("/v1/admin/load")["jobs"]}
    assert (load["cart"], load["again"], load["weekly"]) == (11, 12, 12)
    site.travel("2027-05-10T00:00:00Z")

    def own(events):
        kept = [event for event in events if event["type"].endswith(".due") and event["id"] > last]
        return [(e["type"], e["member"], e["due_at"], e["at"], e["data"]["job"]) for e in kept]

    real = own(pacer.events())
    assert own(map(json.loads, lines)) == real
    assert {job for *_, job in real} == {"cart", "again", "weekly", "follow"}
    assert all(due == at for _, _, due, at, _ in real)
