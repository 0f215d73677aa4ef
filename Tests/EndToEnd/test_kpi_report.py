import json
from datetime import datetime

from harness import START

MINUTE = 60_000
NOW = int(datetime.fromisoformat(START).timestamp() * 1000)
WEEK = 7 * 24 * 60


def happened(pacer, type, minutes_ago, member=1, **data):
    at = NOW - minutes_ago * MINUTE
    statement = "INSERT INTO pacer_events (type, member, due_at, at, data) VALUES (?, ?, ?, ?, ?)"
    pacer.sql(statement, type, member, at, at, json.dumps(data))


def figures(pacer):
    lines = pacer("run", "kpi-report").stdout.splitlines()
    return dict(line.split(": ", 1) for line in lines if ": " in line)


def test_the_figures_count_one_week_and_without_admins_nothing_is_sent(site):
    pacer = site.pacer
    for name in "abc":
        site.join(name)
    site.advance("0")
    site.daemon.stop()
    pacer.sql("DELETE FROM pacer_events")
    pacer.sql("UPDATE pacer_members SET last_active_at = 0 WHERE id = 'c'")
    pacer.sql("UPDATE pacer_accounts SET first_sign_in_at = ? WHERE member = 1", NOW)
    pacer.sql("INSERT INTO pacer_rating_prompts VALUES (1, 1, 2, 'call', 'x', ?, NULL)", NOW)
    pacer.sql("INSERT INTO pacer_ratings VALUES (1, 1, 2, 4, NULL, ?, NULL, 0)", NOW)
    for member, taken in ((1, 2), (2, 4)):
        happened(pacer, "password.reset_requested", 60, member)
        happened(pacer, "password.changed", 60 - taken, member, by="reset")
    happened(pacer, "password.reset_requested", 60, 3)
    happened(pacer, "password.changed", 50, 3, by="invite")
    for minutes_ago in (WEEK, WEEK - 1, 0):
        happened(pacer, "account.locked", minutes_ago)
    happened(pacer, "plan.refreshed", 5, logged=9, planned=6)
    happened(pacer, "plan.refreshed", 5, logged=0, planned=4)
    others = ["message.dead", "booking.completed", "rating.submitted", "subscription.upgraded"]
    for type in ["message.sent"] * 3 + ["booking.requested"] * 2 + others:
        happened(pacer, type, 5)
    expected = {
        "active_members": "2",
        "first_sign_ins": "1",
        "reset_percent": "67",
        "reset_median_seconds": "180",
        "lockouts": "2",
        "delivery_percent": "75",
        "adherence_percent": "60",
        "bookings_requested": "2",
        "bookings_completed": "1",
        "ratings": "1",
        "upgrades": "1",
    }
    shown = figures(pacer)
    assert {name: shown[name] for name in expected} == expected
    assert float(shown["average_stars"]) == 4
    assert pacer.sql("SELECT * FROM pacer_outbox WHERE kind = 'kpi-report'") == []


def test_admins_get_it_on_monday_and_once_after_an_outage(site):
    site.pacer.add_members("id,email,role", "boss,boss@example.com,admin")
    site.travel("2027-01-11T05:59:59.999Z")
    assert site.sent("kpi-report") == []
    site.travel("2027-01-11T06:00:00Z")
    [mail] = site.sent("kpi-report")
    assert mail["to"] == "boss@example.com"
    assert "Active members: 1\n" in mail["body"]
    assert "Plan adherence: no data" in mail["body"]
    site.travel("2027-03-03T00:00:00Z", jump=True)
    assert len(site.sent("kpi-report")) == 2
