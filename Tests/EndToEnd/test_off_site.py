"""Follows docs/off-site.md with the real rclone and Litestream."""

import contextlib
import os
import shutil
import time
from datetime import UTC, datetime

import pytest
from harness import START, until
from off_site import PROGRAMS, Buckets, Machine, block
from test_held_log import PURGE_SOON, add_crowd, count_purged, delete_leavers, holding

pytestmark = pytest.mark.slow

MEMBERS = "SELECT count(*) FROM pacer_view_members"
CONFIG = "etc/pacer/litestream.yml"
CHECKPOINT_LINES = r"(?m)^ +(checkpoint-interval|min-checkpoint-page-count|truncate-page-n):.*\n"


@pytest.fixture
def machine(tmp_path):
    buckets = Buckets(tmp_path / "buckets")
    machine = Machine(tmp_path / "machine", buckets)
    yield machine
    machine.halt()
    buckets.server.stop()


def add_settings(machine, text):
    machine.settings.write_text(machine.settings.read_text() + machine.adapt(text))


def set_up_rclone(machine, encrypted=True):
    machine("init")
    machine.add_members("id,email", "layla,layla@example.com")
    if encrypted:
        machine.shell(block("openssl rand", "backups.md"))
        add_settings(machine, block("KeyFile", "backups.md", "ini"))
    machine.shell(block("off-site.job"))


def set_up_litestream(machine, *, sandbox=False, defaults=False):
    machine("init", *["--sandbox", "--now", START] * sandbox)
    add_settings(machine, PURGE_SOON)
    machine.shell(block("pacer-litestream.service"))
    if defaults:
        machine.edit(CONFIG, CHECKPOINT_LINES, "")


def back_up(machine):
    machine("run", "backup")
    machine("tick")
    return machine.sql("SELECT state FROM pacer_view_runs WHERE job = 'off-site' ORDER BY id")[-1][
        0
    ]


def leave_copy(machine, days_ago):
    path = machine.buckets.backups / f"pacer.db-{days_ago:02}-days-ago.db.enc"
    path.write_text("old")
    os.utime(path, (time.time() - days_ago * 86400,) * 2)
    return path


def pass_a_minute(machine):
    now = machine.value("SELECT now FROM pacer_view_clock") / 1000
    machine.move_clock(datetime.fromtimestamp(now + 60, UTC).isoformat())


def finding(machine, check):
    [found] = [f for f in machine.json("doctor")["findings"] if f["check"] == check]
    return found


def test_a_backup_that_rclone_copied_restores_on_a_new_machine(machine):
    set_up_rclone(machine)
    machine.add_job("mine", "SQL=SELECT 1").rename(machine.root / "etc/pacer/jobs/mine.job")
    del machine.env["PACER_JOBS"]
    assert back_up(machine) == "succeeded"
    machine.add_members("id,email", "omar,omar@example.com")
    assert back_up(machine) == "succeeded"
    copies = list(machine.buckets.backups.iterdir())
    assert {copy.suffix for copy in copies} == {".enc"}
    assert not any(b"layla" in copy.read_bytes() for copy in copies)

    new = machine.replace("rclone copyto")
    assert (new.value(MEMBERS), finding(new, "key")["level"]) == (2, "ok")
    assert list(new.folder.glob("recovered*")) == []
    new("run", "mine")
    assert back_up(new) == "succeeded"


def test_old_copies_leave_the_remote_but_never_the_last_ones(machine):
    set_up_rclone(machine)
    young, old = leave_copy(machine, 13), leave_copy(machine, 15)
    (machine.folder / "pacer.db-backups").mkdir()
    failed = machine("run", "off-site", status=1)
    assert "no encrypted backup from the last day" in failed.stdout + failed.stderr
    assert old.exists()

    assert back_up(machine) == "succeeded"
    assert young.exists() and not old.exists()
    kept = set(machine.buckets.backups.iterdir())
    for file in machine.folder.glob("pacer.db-backups/*"):
        file.unlink()
    machine("run", "off-site")
    assert set(machine.buckets.backups.iterdir()) == kept


def test_backups_in_clear_stay_on_the_machine(machine):
    set_up_rclone(machine, encrypted=False)
    machine("run", "backup")
    machine("run", "off-site", status=1)
    assert list(machine.buckets.backups.iterdir()) == []


def test_a_replica_restores_on_a_new_machine_which_then_carries_it_on(machine):
    set_up_litestream(machine)
    machine.start_unit()
    machine.serve()
    add_crowd(machine)
    until(lambda: machine.replica(MEMBERS) == 1200, "the replica")

    new = machine.replace("litestream restore")
    assert (new.value(MEMBERS), finding(new, "key")["level"]) == (1200, "ok")
    assert list(new.folder.glob("recovered*")) == []
    assert new.json("verify")["ok"]
    new.add_members("id,email", "omar,omar@example.com")
    new.shell(block("pacer-litestream.service"))
    new.start_unit()
    until(lambda: new.replica(MEMBERS) == 1201, "the replica")


@pytest.mark.parametrize("defaults", [False, True], ids=["recipe", "defaults"])
def test_a_purge_finishes_and_the_replica_follows(machine, defaults):
    set_up_litestream(machine, sandbox=True, defaults=defaults)
    litestream, daemon = machine.start_unit(), machine.serve()
    add_crowd(machine)
    delete_leavers(machine)
    until(lambda: machine.value("SELECT count(*) FROM pacer_deletions") == 900)
    machine.move_clock("2027-01-10T13:00:00Z")
    until(lambda: len(machine.events("account.purged")) == 900)
    if not defaults:
        assert count_purged(machine) == 0 and holding(machine, "leaver")
        litestream.stop()
        machine.start_unit()

    def is_done():
        # Litestream checkpoints once the file is a minute old, and Pacer looks once a minute.
        os.utime(machine.db, (0, 0))
        pass_a_minute(machine)
        return count_purged(machine) == 900

    until(is_done, "the purge")
    assert holding(machine, "leaver") == []
    assert bool(machine.sql("SELECT * FROM _litestream_seq")) == defaults
    machine.insert("members", member="omar", email="omar@example.com")
    until(lambda: machine.replica(MEMBERS) == 301, "the replica")
    assert machine.sql("PRAGMA integrity_check") == [("ok",)]
    assert daemon.stop() == 0


def test_the_replica_forgets_a_member_after_its_retention(machine):
    set_up_litestream(machine, sandbox=True)
    machine.edit(CONFIG, "24h", "2s")
    machine.add_members("id,email", "layla,layla@example.com")
    litestream = machine.start_unit()
    until(lambda: machine.replica(MEMBERS) == 1, "the replica")
    machine("members", "delete", "layla")
    machine.tick("2027-01-10T13:00:00Z")
    litestream.stop()
    before = list(machine.buckets.replica.rglob("*.ltx"))
    # Compaction too is hurried, since the last file of each level is always kept.
    levels = "levels: [{interval: 1s}, {interval: 2s}]\nl0-retention: 1s\n"
    machine.edit(CONFIG, "dbs:", levels + "l0-retention-check-interval: 1s\ndbs:")
    machine.start_unit()

    def has_forgotten():
        pass_a_minute(machine)
        machine("tick")
        return not any(file.exists() for file in before)

    until(has_forgotten, "the retention")
    assert before and machine.replica(MEMBERS) == 0


def test_what_is_written_while_litestream_is_stopped_reaches_the_replica(machine):
    set_up_litestream(machine)
    with contextlib.closing(machine.connect()) as app:
        app.executescript("CREATE TABLE early (n); CREATE TABLE gap (n); CREATE TABLE late (n)")
        litestream = machine.start_unit()
        app.executemany("INSERT INTO early VALUES (?)", [(n,) for n in range(50)])
        until(lambda: machine.replica("SELECT count(*) FROM early") == 50, "the replica")
        litestream.stop()
        # The log begins again, and its old end stays as Litestream last saw it.
        app.executescript("INSERT INTO gap VALUES (1); PRAGMA wal_checkpoint(PASSIVE)")
        app.execute("INSERT INTO late VALUES (1)")
        machine.start_unit()
        until(lambda: machine.replica("SELECT count(*) FROM late") == 1, "the replica")
    assert machine.replica("SELECT count(*) FROM gap") == 1


def test_doctor_warns_of_litestreams_sqlite_until_its_remedy_is_followed(machine):
    set_up_litestream(machine, defaults=True)
    litestream = machine.start_unit()
    found = finding(machine, "litestream")
    assert found["level"] == "warn" and "SQLite 3.51.2, with the WAL-reset bug" in found["detail"]

    # A file's time of change is looked at to the second.
    started = time.time()
    until(lambda: time.time() > started + 1.1)
    lines = "".join(f"    {line}\n" for line in found["remedy"].split("'")[1::2])
    machine.edit(CONFIG, "    replica:", lines.replace("0s", '"0s"') + "    replica:")
    assert finding(machine, "litestream")["level"] == "warn"
    litestream.stop()
    assert "not seen running" in finding(machine, "litestream")["detail"]
    machine.start_unit()
    found = finding(machine, "litestream")
    assert found["level"] == "ok" and "checkpoints are off" in found["detail"]


def test_doctor_passes_a_litestream_that_names_a_mended_sqlite(machine):
    set_up_litestream(machine, defaults=True)
    program = machine.root / "usr/local/bin/litestream"
    program.unlink()
    shutil.copy(PROGRAMS / "litestream", program)
    program.write_bytes(program.read_bytes().replace(b"\x003.51.2\x00", b"\x003.51.3\x00"))
    machine.start_unit()
    assert "3.51.3, which is free" in finding(machine, "litestream")["detail"]


def test_restore_waits_for_litestream_and_uninstall_leaves_its_tables(machine):
    set_up_litestream(machine)
    litestream = machine.start_unit()
    machine("backup", "empty.db")
    add_crowd(machine)
    until(lambda: machine.replica(MEMBERS) == 1200, "the replica")
    assert "another program has" in machine("restore", "empty.db", status=1).stderr
    litestream.stop()
    machine("restore", "empty.db")
    machine.start_unit()
    until(lambda: machine.replica(MEMBERS) == 0, "the replica")

    machine("uninstall", "--yes")
    tables = "SELECT group_concat(name) FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'"
    until(lambda: machine.replica(tables) == "_litestream_seq,_litestream_lock", "the replica")
    assert (machine.folder / ".pacer.db-litestream").is_dir()
