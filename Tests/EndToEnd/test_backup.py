import contextlib
import os
import resource
import signal
import sqlite3
import threading
from datetime import date, timedelta

import pytest
from harness import until


def query(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def add_ballast(pacer, megabytes):
    pacer.sql(f"CREATE TABLE ballast AS SELECT zeroblob({megabytes} << 20) AS bytes")


def test_a_backup_taken_under_write_load_restores_whole(pacer):
    pacer.sql("CREATE TABLE debits (n INTEGER)")
    add_ballast(pacer, 20)
    pacer.sql("CREATE TABLE credits (n INTEGER)")
    done = threading.Event()

    def transfer():
        with contextlib.closing(pacer.connect()) as app:
            while not done.wait(0.001):
                app.executescript(
                    "BEGIN IMMEDIATE; INSERT INTO debits VALUES (1);"
                    "INSERT INTO credits VALUES (1); COMMIT"
                )

    daemon = pacer.serve()
    writer = threading.Thread(target=transfer)
    writer.start()
    try:
        before = until(lambda: pacer.value("SELECT count(*) FROM debits"))
        pacer("backup", "copy.db")
    finally:
        done.set()
        writer.join()
    daemon.stop()
    after = pacer.value("SELECT count(*) FROM debits")
    assert [path.name for path in pacer.folder.glob("copy*")] == ["copy.db"]
    assert (pacer.folder / "copy.db").stat().st_mode & 0o777 == 0o640
    assert pacer.sql("SELECT action FROM pacer_audit") == [("store.backup",)]

    pacer("restore", "copy.db")
    [(debits, credits)] = pacer.sql("SELECT (SELECT sum(n) FROM debits), sum(n) FROM credits")
    assert before <= debits == credits < after
    assert pacer.value("PRAGMA integrity_check") == "ok"
    assert pacer.value("PRAGMA journal_mode") == "wal"


@pytest.mark.parametrize(
    "name", ["pacer.db", "./pacer.db-wal", "pacer.db-journal", "notes", "link", ".", "no/copy.db"]
)
def test_a_backup_overwrites_nothing(pacer, name):
    notes = pacer.write("notes", "mine")
    (pacer.folder / "link").symlink_to("nowhere")
    before = pacer.dump(), sorted(pacer.folder.iterdir())
    pacer("backup", name, status=2)
    assert (pacer.dump(), sorted(pacer.folder.iterdir())) == before
    assert notes.read_text() == "mine"


def test_a_backup_that_runs_out_of_room_leaves_nothing(pacer):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    add_ballast(pacer, 8)
    (pacer.folder / "out").mkdir()
    assert "space" in pacer("backup", "out/copy.db", status=1, preexec_fn=limit_files).stderr
    assert os.listdir(pacer.folder / "out") == []


def test_the_draft_of_a_killed_backup_is_cleared_by_the_next(pacer):
    add_ballast(pacer, 100)
    out = pacer.folder / "out"
    out.mkdir()
    process = pacer.start("backup", "out/first.db")
    until(lambda: os.listdir(out))
    process.kill()
    pacer("backup", "out/second.db")
    assert set(os.listdir(out)) <= {"first.db", "second.db"}


def test_an_index_that_needs_the_apps_own_collation_is_no_obstacle(pacer):
    with contextlib.closing(pacer.connect()) as app:
        app.create_collation("house", lambda a, b: (a > b) - (a < b))
        app.executescript("CREATE TABLE t (a COLLATE house UNIQUE); INSERT INTO t VALUES ('x')")
    pacer("backup", "copy.db")
    pacer("restore", "copy.db")


def test_the_job_keeps_seven_daily_and_four_weekly_copies_and_all_other_files(pacer):
    def name(day):
        return f"pacer.db-sandbox-{day}T03-15-00Z.db"

    pacer.add_job("backup", "Schedule=15 3 * * *")
    pacer.configure("[Backup]\nFolder=shelf\n")
    others = ["mine.db", "pacer.db-2026-01-01T03-15-00Z.db", name("2098-01-01")]
    for old in others + [name(date(2027, 1, 10) - timedelta(days)) for days in range(60)]:
        pacer.write(f"shelf/{old}", "")
    pacer("tick")
    pacer.tick("2027-01-11T03:15:00Z")
    daily = [name(f"2027-01-{day:02}") for day in range(5, 12)]
    sundays = [name(day) for day in ("2027-01-03", "2026-12-27", "2026-12-20", "2026-12-13")]
    assert set(os.listdir(pacer.folder / "shelf")) == {*others, *daily, *sundays}

    pacer("restore", f"shelf/{daily[-1]}")
    pacer("tick")
    assert pacer.sql("SELECT state FROM pacer_runs WHERE job = 'backup'") == [("cancelled",)]


def test_a_live_store_is_backed_up_and_maintained_by_schedule(bare):
    bare("init")
    bare.sql("UPDATE pacer_jobs SET cursor_at = cursor_at - 86400000")
    bare("tick")
    [copy] = (bare.folder / "pacer.db-backups").iterdir()
    assert copy.stat().st_mode & 0o007 == copy.parent.stat().st_mode & 0o007 == 0
    assert query(copy, "PRAGMA integrity_check") == [("ok",)]
    succeeded = bare.sql("SELECT job FROM pacer_runs WHERE state = 'succeeded'")
    assert {("backup",), ("store-maintenance",)} <= set(succeeded)


def test_a_sandbox_is_not(pacer):
    pacer.tick("2027-01-20T12:00:00Z")
    assert pacer.sql("SELECT DISTINCT job FROM pacer_runs") == [("kpi-report",)]
    assert not (pacer.folder / "pacer.db-backups").exists()


def test_maintenance_empties_the_log_unless_a_reader_needs_it(pacer):
    log = pacer.folder / "pacer.db-wal"
    pacer.add_job("store-maintenance", "Schedule=@daily")
    pacer("tick")
    with contextlib.closing(pacer.connect()) as app:
        app.execute("BEGIN")
        app.execute("SELECT * FROM pacer_meta").fetchall()
        add_ballast(pacer, 3)
        pacer.tick("2027-01-11T00:00:00Z")
        assert "is in use" in pacer.value("SELECT result FROM pacer_runs")
        assert log.stat().st_size > 3 << 20
        app.execute("COMMIT")
        pacer.tick("2027-01-12T00:00:00Z")
        assert log.stat().st_size < 1 << 20
    assert pacer.value("SELECT length(bytes) FROM ballast") == 3 << 20


def test_damage_fails_both_jobs_and_costs_no_older_backup(pacer):
    for job in ("backup", "store-maintenance"):
        pacer.add_job(job, "Schedule=@daily", "Retries=0")
    pacer.configure("[Backup]\nKeepDaily=1\nKeepWeekly=0\n")
    pacer("tick")
    pacer.tick("2027-01-11T00:00:00Z")
    [good] = (pacer.folder / "pacer.db-backups").iterdir()
    page = pacer.value("SELECT rootpage FROM sqlite_schema WHERE name = 'pacer_ratings'")
    with pacer.db.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    pacer("tick", "--now", "2027-01-12T00:00:00Z", status=1)
    failed = pacer.sql("SELECT job FROM pacer_runs WHERE state = 'failed' ORDER BY job")
    assert failed == [("backup",), ("store-maintenance",)]
    assert list(good.parent.iterdir()) == [good]
