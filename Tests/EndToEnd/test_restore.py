import contextlib
import os
import sqlite3
import subprocess
import sys

import pytest
from api_client import PASSWORD, Site


@pytest.fixture
def saved(pacer):
    """Two members, whose invitations were still queued when copy.db was taken."""
    pacer.add_members("id,email", "a,a@example.com", "b,b@example.com", options=["--invite"])
    pacer("backup", "copy.db")
    return pacer


def statuses(pacer):
    return dict(pacer.sql("SELECT id, status FROM pacer_members"))


def test_links_are_voided_and_messages_that_may_repeat_are_named(saved):
    saved.add_members("id,email", "c,c@example.com", options=["--invite"])
    saved("tick")
    result = saved.json("restore", "copy.db")
    queued = result["messages"]["queued"]
    assert [(m["member"], m["already_sent"]) for m in queued] == [("a", True), ("b", True)]
    assert result["messages"]["sent_since_backup"] == [{"kind": "welcome", "count": 1}]
    assert saved.sql("SELECT ending FROM pacer_tokens") == [("voided",)] * 2
    assert saved.value("SELECT action FROM pacer_audit ORDER BY id DESC") == "store.restore"
    text = saved("restore", "copy.db").stdout
    assert "app's own tables" in text and "2 queued messages might be sent again" in text
    assert len(list(saved.folder.glob("pacer.db.replaced-*"))) == 2


def test_deletions_are_repeated_with_their_first_deadline(saved):
    saved.add_members("id,email", "c,c@example.com")
    saved("backup", "newer.db")
    deletion = saved.json("members", "delete", "a@example.com")
    assert deletion["purge_at"] == "2027-01-17T12:00:00Z"
    saved("members", "delete", "c", "--now", "2027-01-12T00:00:00Z")
    assert saved.json("restore", "copy.db")["deletions_repeated"] == 1
    assert statuses(saved) == {"a": "deleted", "b": "active"}
    assert saved.json("members", "delete", "a") == deletion
    saved("restore", "newer.db")
    assert statuses(saved) == {"a": "deleted", "b": "active", "c": "deleted"}


def test_another_stores_deletions_are_not_applied(saved):
    saved.db.unlink()
    saved("init", "--sandbox")
    saved.add_members("id,email", "z,z@example.com")
    saved("members", "delete", "z")
    assert "a different store" in saved("restore", "copy.db").stdout
    assert statuses(saved) == {"a": "active", "b": "active"}


@pytest.mark.parametrize("fate", ["sound", "missing", "empty", "garbage", "truncated"])
def test_no_key_is_given_out_twice_whatever_became_of_the_store(saved, fate):
    saved.add_members("id,email", "c,c@example.com", options=["--invite"])
    saved.tick("2027-02-01T00:00:00Z")
    tables = ["pacer_events", "pacer_runs", "pacer_outbox", "pacer_members"]
    last = {table: saved.value(f"SELECT max(rowid) FROM {table}") for table in tables}
    whole = saved.db.read_bytes()
    remains = {"empty": b"", "garbage": b"x" * 9000, "truncated": whole[:9000]}.get(fate, whole)
    saved.db.unlink() if fate == "missing" else saved.db.write_bytes(remains)

    result = saved.json("restore", "copy.db")
    assert any("who was deleted" in line for line in result["warnings"]) == (fate != "sound")
    assert (result["replaced"] and (saved.folder / result["replaced"]).read_bytes()) == (
        None if fate == "missing" else remains
    )
    saved.add_members("id,email", "d,d@example.com", options=["--invite"])
    saved.tick("2027-02-01T00:00:00Z")
    assert set(statuses(saved)) == {"a", "b", "d"}
    for table in tables:
        assert saved.value(f"SELECT max(rowid) FROM {table}") > last[table], table


def test_the_replaced_file_is_kept_with_what_only_its_log_held(saved):
    crash = """
import os, sqlite3
app = sqlite3.connect("pacer.db")
app.executescript("CREATE TABLE orders (n); INSERT INTO orders VALUES (7)")
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", crash], cwd=saved.folder, check=True)
    assert (saved.folder / "pacer.db-wal").stat().st_size > 0
    kept = saved.json("restore", "copy.db")["replaced"]
    with contextlib.closing(sqlite3.connect(kept)) as old:
        assert old.execute("SELECT n FROM orders").fetchall() == [(7,)]
    assert saved.sql("SELECT 1 FROM sqlite_schema WHERE name = 'orders'") == []


def test_owner_and_mode_stay(saved):
    owner = (4321, 4322) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(saved.db, *owner)
    saved.db.chmod(0o600)
    saved("restore", "copy.db")
    after = saved.db.stat()
    assert (after.st_uid, after.st_gid, after.st_mode & 0o777) == (*owner, 0o600)


def test_it_refuses_while_anything_has_the_store_open(saved):
    inode = saved.db.stat().st_ino
    with contextlib.closing(saved.connect()) as app:
        assert "another program" in saved("restore", "copy.db", status=1).stderr
        app.execute("SELECT * FROM pacer_meta").fetchall()
        assert "another program" in saved("restore", "copy.db", status=1).stderr
    saved.serve()
    assert "another pacer process" in saved("restore", "copy.db", status=1).stderr
    assert saved.db.stat().st_ino == inode
    assert list(saved.folder.glob("pacer-draft*")) == []


@pytest.mark.parametrize("name", ["absent", "text", "empty", "cut", "holed", "live", "pacer.db"])
def test_a_bad_copy_changes_nothing(saved, name):
    copy = (saved.folder / "copy.db").read_bytes()
    contents = {
        "text": b"hello" * 99,
        "empty": b"",
        "cut": copy[: len(copy) // 2],
        "holed": copy[:-8192] + b"\xff" * 8192,
    }
    if name in contents:
        (saved.folder / name).write_bytes(contents[name])
    saved("init", "--db", "live")
    before = saved.dump(), sorted(saved.folder.iterdir())
    saved("restore", name, status=2)
    assert (saved.dump(), sorted(saved.folder.iterdir())) == before


def test_a_lost_key_is_reported_and_not_replaced(saved):
    key = saved.folder / "pacer.db.key"
    key.unlink()
    assert "key file" in saved("restore", "copy.db").stdout
    assert not key.exists()


def test_revocations_carry_over_and_what_is_live_is_printed(pacer):
    site = Site(pacer)
    for id in ("boss", "dana", "layla", "omar"):
        site.join(id)
    for id in ("boss", "dana"):
        pacer("members", "edit", id, "role=admin")
    google = {"provider": "google", "subject": "g"}
    site.service.post("/v1/members/layla/identities", google)
    pacer("members", "delete", "omar")
    pacer("backup", "copy.db")
    site.service.delete("/v1/members/layla/identities/google")
    site.reset("layla@example.com", "after a break-in")
    pacer("members", "edit", "layla", "email=safe@example.com")
    pacer("members", "edit", "dana", "role=member", "email=layla@example.com")
    pacer("members", "undelete", "omar")
    pacer("keys", "revoke", "admin")
    site.daemon.stop()

    text = pacer("restore", "copy.db").stdout
    assert "Live keys: service (service).\nAdmins: boss." in text
    pacer("keys", "revoke", "service")
    revoked, site = site.admin.token, Site(pacer)
    site.anyone.using(revoked).get("/v1/admin/status", expect=401)
    site.service.post("/v1/auth/identity", google, expect=404)
    assert [site.tries("safe@example.com", p) for p in (PASSWORD, "after a break-in")] == [401, 200]
    site.advance("8d")
    assert site.tries("omar@example.com") == 200
    site.daemon.stop()

    result = pacer.json("restore", "copy.db", "--old-credentials")
    assert (result["admins"], result["live_keys"]) == (["boss"], [])
    assert pacer.json("members", "show", "layla")["email"] == "layla@example.com"


def test_revocations_outlive_a_detour_by_an_older_backup(pacer):
    pacer("backup", "older.db")
    site, google = Site(pacer), {"provider": "google", "subject": "g"}
    for id in ("dana", "layla"):
        site.join(id)
    site.service.post("/v1/members/layla/identities", google)
    pacer("members", "edit", "dana", "role=admin")
    pacer("backup", "newer.db")
    site.reset("layla@example.com", "after a break-in")
    pacer("members", "edit", "dana", "role=member")
    for key in ("admin", "service"):
        pacer("keys", "revoke", key)
    site.daemon.stop()

    pacer("restore", "older.db")
    result = pacer.json("restore", "newer.db")
    assert (result["admins"], result["live_keys"]) == ([], [])
    site = Site(pacer)
    statuses = [site.tries("layla@example.com", p) for p in (PASSWORD, "after a break-in")]
    assert statuses == [401, 200]
    site.service.post("/v1/auth/identity", google)


def test_opt_outs_and_suppressions_carry_over(saved):
    saved("members", "preferences", "a", "weekly-summary=off")
    saved("suppressions", "add", "b@example.com")
    saved("restore", "copy.db")
    assert saved.json("members", "preferences", "a")["weekly-summary"] == "off"
    assert [row["address"] for row in saved.json("suppressions")] == ["b@example.com"]


@pytest.mark.parametrize("backup", ["copy.db", "pending.db"])
def test_a_restore_does_not_open_a_purge_to_undo(saved, backup):
    saved("members", "delete", "a")
    saved("backup", "pending.db")
    for day in (17, 18):
        saved.tick(f"2027-01-{day}T12:00:00Z")
    saved("restore", backup)
    assert "purge has begun" in saved("members", "undelete", "a", status=2).stderr
    saved("tick")
    assert set(statuses(saved)) == {"b"}


def test_a_deletion_keeps_its_days_through_a_backup_without_the_member(saved):
    saved.add_members("id,email", "c,c@example.com", "d,d@example.com")
    saved("members", "delete", "d")
    saved("backup", "newer.db")
    saved("members", "undelete", "d")
    deletion = saved.json("members", "delete", "c")
    saved("restore", "copy.db")
    saved("tick")
    saved("restore", "newer.db")
    saved("tick")
    assert (statuses(saved)["c"], statuses(saved)["d"]) == ("deleted", "active")
    saved("restore", "copy.db")
    site = Site(saved)
    path = f"/v1/deletions/{deletion['reference']}"
    assert site.anyone.get(path)["purge_at"] == deletion["purge_at"]
    site.advance("7d")
    assert (site.anyone.get(path)["state"], saved.problems()) == ("purged", "")
