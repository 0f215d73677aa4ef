"""Damage is planted in a copy of the demo's store, where every feature has rows."""

import shutil

import pytest
from harness import Pacer

OMAR = "(SELECT key FROM pacer_members WHERE id = 'omar')"
EMRE = "(SELECT key FROM pacer_members WHERE id = 'emre')"
MENDABLE = [
    ("no-period", f"DELETE FROM pacer_quotas WHERE member = {OMAR}"),
    ("period-length", f"UPDATE pacer_quotas SET ends_at = 4e12 WHERE member = {OMAR}"),
    ("period-gap", f"UPDATE pacer_quota_history SET ends_at = ends_at - 9 WHERE member = {OMAR}"),
    ("negative-usage", f"UPDATE pacer_quotas SET calls = -3 WHERE member = {OMAR}"),
    ("subscription", "UPDATE pacer_members SET tier = 'premium' WHERE id = 'omar'"),
    ("subscription", "UPDATE pacer_members SET tier = 'freemium' WHERE id = 'emre'"),
    ("nutrition-lock", f"INSERT INTO pacer_nutrition VALUES ({OMAR}, 0, 1803e9, NULL, NULL)"),
    ("booking-expiry", "UPDATE pacer_bookings SET state = 'pending'"),
    ("booking-close", "UPDATE pacer_bookings SET state = 'approved'"),
    ("plan-rhythm", f"DELETE FROM pacer_plan_rhythms WHERE member = {EMRE}"),
    ("orphans", "DELETE FROM pacer_members WHERE id = 'selin'"),
]
LASTING = [
    ("period-overlap", "UPDATE pacer_quota_history SET ends_at = ends_at + 1"),
    (
        "done-twice",
        "INSERT INTO pacer_events (type, member, due_at, at, data) "
        "SELECT type, member, due_at, at, data FROM pacer_events WHERE type = 'quota.reset'",
    ),
    ("unreadable", "UPDATE pacer_members SET zone = 'Mars/Olympus' WHERE id = 'omar'"),
    ("overdue", "UPDATE pacer_reminders SET due_at = 1801e9"),
]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    pacer = Pacer(tmp_path_factory.mktemp("demo"))
    pacer("demo", "--db", pacer.db)
    return pacer.db


@pytest.fixture
def store(bare, demo):
    shutil.copy(demo, bare.db)
    assert bare.json("verify") == {"ok": True, "repaired": 0, "findings": []}
    return bare


def checks(report):
    return {finding["check"] for finding in report["findings"]}


@pytest.mark.parametrize("check, damage", MENDABLE)
def test_damage_is_found_and_mended(store, check, damage):
    store.sql(damage)
    before = store.dump()
    assert checks(store.json("verify", status=1)) == {check}
    assert store.dump() == before
    store("verify", "--repair", status=1 if check == "booking-expiry" else 0)
    assert store.json("audit")[0]["action"] == "verify.repair"
    store.tick("2027-03-05T00:00:00Z")
    store.tick("2027-03-06T00:00:00Z")
    assert store.json("verify")["ok"]


@pytest.mark.parametrize("check, damage", LASTING)
def test_damage_that_needs_a_person_is_found_and_left_alone(store, check, damage):
    store.sql(damage)
    before = store.dump()
    report = store.json("verify", "--repair", status=1)
    assert checks(report) == {check} and not report["findings"][0]["mendable"]
    assert store.dump() == before


def test_rows_that_were_set_aside_or_rejected_are_findings(store):
    store.sql(f"UPDATE pacer_quotas SET anchor = 'lunar' WHERE member = {OMAR}")
    store.sql("INSERT INTO pacer_inbox_usage (member, kind) VALUES ('nobody', 'message')")
    store("tick", "--now", "2027-03-01", status=1)
    assert checks(store.json("verify", status=1)) == {"set-aside", "rejected"}
    assert "pacer run quota-reset" in store("verify", status=1).stdout
