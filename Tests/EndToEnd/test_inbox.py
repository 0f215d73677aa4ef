import contextlib
import json

import pytest
from harness import START, ms

INTAKE = '{"gender": "female", "goal": "stay_fit", "location": "home"}'


def used(pacer, member="a"):
    return pacer.value("SELECT messages_used FROM pacer_view_quotas WHERE member = ?", member)


def history(pacer):
    return pacer.sql("SELECT starts_at, ends_at, messages FROM pacer_quota_history ORDER BY 1")


@pytest.fixture
def studio(pacer):
    pacer.insert("members", member="c", email="c@example.com", role="coach")
    pacer.insert("members", member="a", email="a@example.com", coach="c", intake=INTAKE)
    pacer("tick")
    return pacer


def test_rows_apply_once_in_order_across_the_tables(pacer):
    pacer.insert("usage", member="a", kind="message")
    pacer.insert("members", member="a", email="A@example.com", name="Amal")
    pacer.insert("usage", member="a", kind="message", amount=25)
    pacer.insert("members", member="a", timezone="Africa/Cairo")
    assert pacer.json("status")["inbox"] == {"waiting": 4, "rejected": 0}
    pacer("tick")
    pacer("tick")
    assert pacer.sql("SELECT email, name, timezone FROM pacer_view_members") == [
        ("a@example.com", "Amal", "Africa/Cairo")
    ]
    quota = "SELECT messages_used, messages_limit, messages_remaining FROM pacer_view_quotas"
    assert pacer.sql(quota) == [(25, 20, 0)]
    assert [(row["id"], row["reason"]) for row in pacer.json("inbox")] == [
        (1, "no member has the id 'a'")
    ]
    assert pacer.value("SELECT count(*) FROM pacer_inbox_members") == 0


def test_values_may_be_bound_as_any_driver_binds_them(pacer):
    pacer.insert("members", member=7, email=b"a@example.com", anchor_day=3.0, name="")
    pacer.insert("usage", member="7", kind="message", amount="2", at=str(ms(START)))
    pacer.insert("usage", member=7.0, kind=b"message", amount=3.0, at=ms(START) + 0.5)
    pacer("tick")
    assert (pacer.json("inbox"), used(pacer, "7")) == ([], 5)


def test_a_repeated_key_counts_once(studio):
    for _ in range(2):
        studio.insert("usage", member="a", kind="message", idempotency_key="k")
        studio.insert("activity", member="a", kind="call", idempotency_key="k")
    studio("tick")
    assert (studio.json("inbox"), used(studio)) == ([], 1)
    assert studio.sql("SELECT member, coach FROM pacer_view_rating_prompts") == [("a", "c")]


def test_each_bad_value_is_rejected_with_its_reason_and_the_rest_go_on(studio):
    studio.add_job("export", "Command=/bin/true")
    sound = {
        "usage": {"member": "a", "kind": "message"},
        "members": {"member": "a"},
        "activity": {"member": "a", "kind": "chat"},
        "tasks": {"job": "export"},
    }
    faults = [
        ("usage", "at", ms(START) // 1000, "in seconds"),
        ("usage", "at", ms(START) + 300_001, "in the future"),
        ("usage", "at", 2**63 - 1, "in the future"),
        ("usage", "at", -(2**63), "before the year 2000"),
        ("usage", "at", float("inf"), "not a time"),
        ("usage", "at", "yesterday", "not a time"),
        ("usage", "amount", 2**63 - 1, "out of range"),
        ("usage", "amount", -1, "out of range"),
        ("usage", "amount", 1.5, "whole number"),
        ("usage", "amount", 1e300, "whole number"),
        ("usage", "kind", None, "kind is missing"),
        ("usage", "kind", "mesage", "Did you mean 'message'"),
        ("usage", "member", b"\xff\xfe", "UTF-8"),
        ("usage", "member", "a\0b", "NUL"),
        ("usage", "idempotency_key", "k" * 129, "too long"),
        ("members", "name", "x" * 5_000_000, "too long"),
        ("members", "email", "c@example.com", "another member has this email"),
        ("members", "member", "new", "needs an email or a phone"),
        ("members", "timezone", "Mars/Olympus", "unknown time zone"),
        ("members", "intake", '{"role": "admin"}', "unknown question"),
        ("members", "intake", "[]", "not a JSON object"),
        ("activity", "coach", "a", "cannot be this member's coach"),
        ("activity", "member", "c", "coach is missing"),
        ("tasks", "job", "nothing", "unknown job"),
        ("tasks", "job", "quota-reset", "has no runs to queue"),
        ("tasks", "payload", "{oops", "invalid JSON"),
        ("tasks", "payload", "[" * 60_000, "nested"),
        ("tasks", "run_at", 300_000 * 365 * 86_400_000, "in the future"),
    ]
    for inbox, column, value, _ in faults:
        studio.insert(inbox, **sound[inbox] | {column: value})
    studio.sql("INSERT INTO pacer_inbox_members (member, name) VALUES ('a', CAST(x'c328' AS TEXT))")
    studio.insert("usage", **sound["usage"])
    studio("tick")
    reasons = [row["reason"] for row in studio.json("inbox")]
    for expected, reason in zip([fault[3] for fault in faults] + ["UTF-8"], reasons, strict=True):
        assert expected in reason
    assert used(studio) == 1
    assert len(studio.events("inbox.rejected")) == len(reasons)
    assert f"{len(reasons)} rejected rows" in studio("status").stdout


def test_rejected_rows_are_retried_or_discarded_and_audited(pacer):
    for member in "abc":
        pacer.insert("usage", member=member, kind="message")
    pacer("inbox", "discard", 1, status=2)
    pacer("tick")
    pacer.add_members("id,email", "a,a@example.com")
    pacer.sql("DELETE FROM pacer_inbox_usage WHERE member = 'c'")
    pacer("inbox", "retry", status=2)
    assert pacer.json("inbox", "retry", "--all") == {"retried": 2}
    pacer("tick")
    assert pacer.json("inbox", "discard", 2) == {"discarded": 1}
    assert (pacer.json("inbox"), used(pacer)) == ([], 1)
    assert pacer.value("SELECT count(*) FROM pacer_inbox_usage") == 0
    assert pacer.sql("SELECT action, subject FROM pacer_audit WHERE action LIKE 'inbox.%'") == [
        ("inbox.retry", "1"),
        ("inbox.retry", "2"),
        ("inbox.discard", "2"),
    ]


def test_a_task_runs_once_at_its_time_with_its_payload(pacer):
    due = "2027-01-11T00:00:00Z"
    pacer.add_job("export", f"Command=/usr/bin/tee {pacer.folder / 'payload'}")
    for _ in range(2):
        pacer.insert("tasks", job="export", run_at=ms(due), payload='{"n": 1}', unique_key="k")
    pacer.tick("2027-01-10T23:59:59Z")
    assert pacer.sql("SELECT state, next_attempt_at FROM pacer_view_tasks") == [("queued", ms(due))]
    pacer.tick(due)
    assert pacer.sql("SELECT state, attempts FROM pacer_view_tasks") == [("succeeded", 1)]
    assert json.loads((pacer.folder / "payload").read_text()) == {"n": 1}


def test_after_an_outage_a_new_members_usage_counts_in_its_own_month(pacer):
    january = ms("2027-01-31T23:00:00Z")
    pacer.insert("members", member="a", email="a@example.com", at=january)
    pacer.insert("usage", member="a", kind="message", amount=3, at=january)
    pacer.insert("usage", member="a", kind="message", at=ms("2027-02-01T00:00:00Z"))
    pacer.tick("2027-02-02T00:00:00Z")
    assert [event["data"]["messages"] for event in pacer.events("quota.reset")] == [3]
    assert used(pacer) == 1


def test_usage_from_before_the_first_period_gets_one(studio):
    studio.insert("usage", member="a", kind="message", at=ms("2026-12-31T23:59:59Z"))
    studio("tick")
    assert history(studio) == [(ms("2026-12-01T00:00:00Z"), ms("2027-01-01T00:00:00Z"), 1)]
    assert used(studio) == 0


def test_after_an_outage_a_chat_behind_a_long_backlog_still_postpones_its_prompt(studio):
    studio.insert("activity", member="a", kind="chat")
    studio("tick")
    with contextlib.closing(studio.connect()) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.executemany(
            "INSERT INTO pacer_inbox_activity (member, kind) VALUES (?, 'seen')", [("c",)] * 2500
        )
    studio.insert("activity", member="a", kind="chat", at=ms("2027-01-10T12:29:00Z"))
    studio.tick("2027-01-10T14:00:00Z")
    assert [e["due_at"] for e in studio.events("rating.prompted")] == ["2027-01-10T12:59:00Z"]


def test_after_an_outage_workouts_count_towards_the_next_plan(studio):
    for day in range(11, 23):
        studio.insert("activity", member="a", kind="workout", at=ms(f"2027-01-{day}T08:00:00Z"))
    studio.tick("2027-01-25T00:00:00Z")
    assert studio.sql("SELECT member, number, level FROM pacer_view_plans") == [("a", 2, 1)]


def test_after_an_outage_an_upgrade_still_prevents_a_lock(studio):
    end = ms("2027-01-17T12:00:00Z")
    studio.sql("INSERT INTO pacer_nutrition VALUES (2, ?, ?, ?, NULL)", ms(START), end, end)
    studio.insert("members", member="a", tier="premium", at=end - 1)
    studio.tick("2027-01-20T00:00:00Z")
    assert studio.events("nutrition.expired") == []
    assert studio.sql("SELECT member, expires_at FROM pacer_view_nutrition") == [("a", None)]
