"""History goes when its period ends, and not before."""

from datetime import datetime, timedelta

import pytest
from harness import START, free_port
from test_webhooks import section

THEN = datetime.fromisoformat(START)
AT = int(THEN.timestamp() * 1000)
ROWS = {
    "runs": (
        30,
        "(job, trigger, state, scheduled_at, finished_at) VALUES ('x', 'task', 'failed', 0, ?)",
    ),
    "outbox": (
        30,
        "(id, kind, channel, route, state, created_at, due_at, finished_at)"
        " VALUES ('x', 'test', 'email', 'email', 'sent', 0, 0, ?)",
    ),
    "receipts": (30, "(slot, request, at) VALUES (x'00', x'00', ?)"),
    "arrivals": (30, "(inbox, entry, rejected_at) VALUES ('usage', 1, ?)"),
    "events": (397, "(type, due_at, at, data) VALUES ('x', 0, ?, '{}')"),
    "sign_ins": (397, "(member, at, method) VALUES (1, ?, 'password')"),
    "usage_receipts": (731, "(member, key, kind, at, receipt) VALUES (1, 'x', 'message', ?, '{}')"),
    "chats": (731, "(member, coach, last_message_at) VALUES (1, 2, ?)"),
    "activity_log": (1096, "(member, kind, id, at) VALUES (1, 'workout', 'x', ?)"),
    "audit": (1096, "(at, actor, action, subject) VALUES (?, 'x', 'x', 'x')"),
    "ratings": (1096, "(prompt, member, coach, stars, at) VALUES (1, 1, 2, 5, ?)"),
}


def after(**span):
    return (THEN + timedelta(**span)).isoformat()


@pytest.mark.parametrize("table", ROWS)
def test_a_row_goes_at_the_end_of_its_period(pacer, table):
    days, values = ROWS[table]
    pacer.sql(f"INSERT INTO pacer_{table} {values}", AT)
    count = f"SELECT count(*) FROM pacer_{table} WHERE rowid = 1"
    pacer.tick(after(days=days - 1, seconds=-1))
    pacer.tick(after(days=days, seconds=-1))
    assert pacer.value(count) == 1
    pacer.tick(after(days=days))
    assert pacer.value(count) == 0


def test_it_waits_after_a_gap_and_then_writes_nothing_more(pacer):
    pacer.add_job("kpi-report", "Enabled=no")
    pacer.sql("INSERT INTO pacer_inbox_usage (member, kind) VALUES ('nobody', 'message')")
    pacer.tick(START)
    pacer.tick(after(days=40))
    assert pacer.value("SELECT count(*) FROM pacer_inbox_usage") == 1
    pacer.tick(after(days=41))
    assert pacer.value("SELECT count(*) FROM pacer_inbox_usage") == 0
    runs = pacer.sql("SELECT * FROM pacer_runs")
    pacer.tick(after(days=80))
    pacer.tick(after(days=81))
    assert pacer.sql("SELECT * FROM pacer_runs") == runs


def test_events_wait_for_a_subscriber_until_it_is_taken_out(pacer):
    pacer.configure(section("crm", f"http://127.0.0.1:{free_port()}/"))
    pacer.tick(START)
    pacer("pause", "webhooks")
    pacer.sql(f"INSERT INTO pacer_events {ROWS['events'][1]}", AT)
    pacer.tick(after(days=400))
    pacer.tick(after(days=401))
    assert len(pacer.events()) == 1
    pacer.configure("")
    pacer.tick(after(days=401))
    assert pacer.events() == []
