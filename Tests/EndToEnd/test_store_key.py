"""Rotating the store's key, and backups with a key of their own."""

import base64
import os

import pytest
from api_client import Site
from standardwebhooks import Webhook
from web_server import WebServer


def new_key():
    return base64.b64encode(os.urandom(32)).decode() + "\n"


def rotate_by_command(pacer):
    pacer("store-key", "rotate")


def rotate_by_hand(pacer):
    file, line = pacer.folder / "pacer.db.key", new_key()
    file.write_text(line + file.read_text())
    pacer("init")
    file.write_text(line)


@pytest.mark.parametrize("rotate", [rotate_by_command, rotate_by_hand])
@pytest.mark.slow
def test_rotation_and_restore_break_no_link_and_no_reference(pacer, rotate):
    site = Site(pacer)
    for id in ("layla", "omar"):
        site.join(id)
    pacer.insert("messages", member="layla", subject="Hi", body="Hi")
    unsubscribe = site.link("custom", "unsubscribe_link")
    pacer("backup", "copy.db")
    reference = site.service.delete("/v1/members/omar")["reference"]
    site.pause("outbox")
    site.service.post("/v1/members/layla/invite")
    for _ in range(2):
        rotate(pacer)
    site.daemon.await_log("the key has changed")
    pacer("resume", "outbox")

    def check(site, state):
        site.anyone.get(unsubscribe)
        for path in (f"/v1/deletions/{reference}", "/v1/deletions?member=omar"):
            status = site.service.get(path)
            assert (status["reference"], status["state"]) == (reference, state)
        assert pacer.problems() == ""

    site.anyone.get(site.link("welcome"))
    check(site, "pending")
    site.daemon.stop()
    pacer("restore", "copy.db")
    for role in ("service", "admin"):
        pacer("keys", "revoke", role)
    site = Site(pacer)
    site.advance("7d")
    check(site, "purged")
    assert [e["data"] for e in pacer.events("account.purged")] == [{"reference": reference}]


def test_the_old_key_opens_nothing_that_waits(pacer):
    pacer.add_members("id,email", "a,a@example.com", options=["--invite"])
    file = pacer.folder / "pacer.db.key"
    old, mode = file.read_text(), file.stat().st_mode
    assert pacer.json("store-key", "rotate")["messages_resealed"] == 1
    assert old.strip() not in file.read_text() and file.stat().st_mode == mode
    assert pacer.json("audit")[0]["action"] == "store.rotate_key"
    file.write_text(old)
    assert "not this store's key" in pacer("store-key", "rotate", status=1).stderr
    assert pacer.json("init", "--new-key")["messages_abandoned"] == 1


def test_the_new_key_file_is_enough_for_an_older_backup_on_a_new_machine(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer("backup", "copy.db")
    pacer("store-key", "rotate")
    pacer.db.unlink()
    pacer("restore", "copy.db")
    pacer("members", "invite", "a")
    pacer("tick")
    assert (len(pacer.events("message.sent")), pacer.problems()) == (1, "")


def test_a_url_jobs_receiver_has_time_to_take_the_new_secret(pacer):
    with WebServer() as server:
        pacer.add_job("post", f"URL={server.url}")
        old = pacer("jobs", "secret").stdout.strip()
        pacer("store-key", "rotate")
        new = pacer("jobs", "secret").stdout.strip()
        pacer("run", "post")
    [request] = server.requests
    assert old != new
    for secret in (old, new):
        Webhook(secret).verify(request.body, dict(request.headers))


@pytest.fixture
def sealed(pacer):
    """A backup of several pieces."""
    pacer.add_members("id,email", "a,findme@example.com")
    pacer.sql("CREATE TABLE photos AS SELECT randomblob(2500000) AS photo")
    pacer("backup", "plain.db")
    pacer.env["PACER_BACKUP_KEY_FILE"] = str(pacer.write("backup.key", new_key()))
    assert pacer.json("backup", "sealed.db")["encrypted"]
    return pacer.folder / "sealed.db"


def test_restore_reads_both_kinds_of_backup(pacer, sealed):
    assert b"findme" not in sealed.read_bytes()
    key = pacer.folder / "backup.key"
    key.write_text(new_key() + key.read_text())
    for backup in ("sealed.db", "plain.db"):
        pacer.sql("DROP TABLE photos")
        pacer("restore", backup)
        assert pacer.value("SELECT length(photo) FROM photos") == 2500000
    assert list(pacer.folder.glob("pacer-draft*")) == []


def test_a_damaged_backup_or_a_wrong_key_changes_nothing(pacer, sealed):
    whole, before, piece = sealed.read_bytes(), pacer.dump(), (1 << 20) + 28
    head, first, second = whole[:48], whole[48:][:piece], whole[48 + piece :][:piece]
    flipped = whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]
    for content in (
        head + first,
        whole[:-1],
        flipped,
        head + second + first + whole[48 + 2 * piece :],
    ):
        sealed.write_bytes(content)
        assert "damaged" in pacer("restore", sealed, status=2).stderr
    sealed.write_bytes(whole)
    pacer.write("backup.key", new_key())
    assert "another key" in pacer("restore", sealed, status=2).stderr
    del pacer.env["PACER_BACKUP_KEY_FILE"]
    assert "KeyFile" in pacer("restore", sealed, status=2).stderr
    assert (pacer.dump(), list(pacer.folder.glob("pacer-draft*"))) == (before, [])


def test_the_job_thins_out_both_kinds_and_never_falls_back_to_clear(pacer):
    pacer.configure("[Backup]\nKeepDaily=1\nKeepWeekly=0\n")
    pacer("run", "backup")
    pacer.env["PACER_BACKUP_KEY_FILE"] = str(pacer.folder / "backup.key")
    pacer("run", "backup", status=1)
    assert "no backup key" in pacer("doctor", status=1).stdout
    assert "no backup key" in pacer("check").stdout
    pacer.write("backup.key", new_key()).chmod(0o600)
    assert "not 1 earlier one" in pacer("doctor").stdout
    pacer("run", "backup", "--now", "2027-01-11")
    [kept] = (pacer.folder / "pacer.db-backups").iterdir()
    assert kept.name.endswith(".db.enc")


def test_doctor_speaks_of_a_volume_that_is_not_encrypted(bare):
    bare.env["PACER_DB"] = "/dev/shm/nowhere.db"
    found = [c for c in bare.json("doctor", status=1)["findings"] if c["check"] == "encryption"]
    assert [(c["level"], "encrypted" in c["detail"]) for c in found] == [("warn", True)]
