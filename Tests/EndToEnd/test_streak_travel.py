"""Streaks through changes of zone. The clock starts at noon UTC on Sunday 10 January 2027."""

from datetime import datetime, timedelta

import pytest
from harness import START, ms
from test_habits import assert_fires_at, begin, data, report

NEW_YORK, RIYADH = "America/New_York", "Asia/Riyadh"


def hours_on(hours):
    return (datetime.fromisoformat(START) + timedelta(hours=hours)).isoformat()


def fly(pacer, zone, time):
    pacer("members", "edit", "a", f"timezone={zone}", "--now", time)


def work_out(pacer, time):
    report(pacer, "workout", time)
    pacer.tick(time)


def length(pacer):
    return pacer.json("members", "show", "a")["habits"]["streaks"]["workout"]["length"]


@pytest.mark.parametrize("flight", [38, 42, 50, 58])
@pytest.mark.parametrize(
    "home, away", [(NEW_YORK, RIYADH), ("Pacific/Pago_Pago", "Pacific/Kiritimati")]
)
def test_a_workout_every_24_hours_keeps_the_streak(bare, home, away, flight):
    begin(bare, zone=home)
    for hours in sorted([13, 37, 61, 85, flight]):
        if hours == flight:
            fly(bare, away, hours_on(hours))
        else:
            work_out(bare, hours_on(hours))
    assert (length(bare), bare.events("streak.broken")) == (4, [])


@pytest.mark.parametrize("order", [[37, 61, 85], [85, 37, 61]])
@pytest.mark.parametrize("way", ["inbox", "api"])
def test_late_reports_count_in_the_zone_of_their_time(site, order, way):
    site.join("a", timezone=NEW_YORK)
    site.travel(hours_on(13))
    site.service.post("/v1/members/a/workouts", {"workout_id": "first"})
    site.travel(hours_on(70))
    site.service.patch("/v1/members/a", {"timezone": RIYADH})
    site.travel(hours_on(86))
    if way == "api":
        for hours in order:
            body = {"workout_id": str(hours), "at": hours_on(hours)}
            site.service.post("/v1/members/a/workouts", body)
    else:
        # In one commit, or the daemon may rightly break the streak for a day not yet reported.
        rows = ", ".join(f"('a', 'workout', {ms(hours_on(hours))})" for hours in order)
        site.pacer.sql(f"INSERT INTO pacer_inbox_activity (member, kind, at) VALUES {rows}")
    assert length(site.pacer) == 4
    assert data(site.pacer, "streak.broken", "missed_on") == ["2027-01-11"]


def test_the_full_day_after_a_short_one_breaks_it(bare):
    work_out(begin(bare, zone=NEW_YORK), START)
    fly(bare, RIYADH, "2027-01-11T12:00:00Z")
    assert_fires_at(bare, "streak.broken", "2027-01-12T21:00:00Z")


def test_a_day_that_travel_made_longer_is_not_excused(bare):
    work_out(begin(bare, zone=RIYADH), START)
    fly(bare, NEW_YORK, "2027-01-11T12:00:00Z")
    assert_fires_at(bare, "streak.broken", "2027-01-12T05:00:00Z")


@pytest.mark.parametrize("time", ["2027-01-11T12:00:00Z", "2027-01-12T02:00:00Z"])
def test_a_change_that_is_undone_excuses_nothing(bare, time):
    work_out(begin(bare, zone=NEW_YORK), START)
    fly(bare, RIYADH, time)
    fly(bare, NEW_YORK, time)
    assert_fires_at(bare, "streak.broken", "2027-01-12T05:00:00Z")


def test_shortening_every_day_carries_a_streak_for_three_and_a_late_report_mends_it(bare):
    work_out(begin(bare), START)
    for day in range(1, 5):
        fly(bare, f"Etc/GMT-{day}", hours_on(24 * day))
    assert_fires_at(bare, "streak.broken", "2027-01-14T20:00:00Z")
    report(bare, "workout", hours_on(49))
    bare("tick")
    assert length(bare) == 2
