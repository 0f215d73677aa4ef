"""A purge and `pacer checkpoint` beside a program that uses the log the way Litestream does."""

import contextlib
import random
import subprocess

import pytest
from test_doctor import examine

PURGE_SOON = "[Privacy]\nPurgeAfter=1h\n"


def add_crowd(pacer):
    """Their rows come in an order that makes SQLite move cells about, and so leave scraps."""
    numbers = random.Random(1).sample(range(1200), 1200)
    names = [f"{n:04}{'leaver' if n % 4 else 'stayer'}" for n in numbers]
    pacer.add_members("id,email,name", *(f"{n},{n}@example.com,{n}" for n in names))


def delete_leavers(pacer):
    pacer.sql(
        """INSERT INTO pacer_inbox_members (member, action)
        SELECT member, 'delete' FROM pacer_view_members WHERE member GLOB '*leaver'"""
    )


def holding(pacer, word):
    """Searched by another process, since closing a file here would drop this one's locks."""
    files = sorted(path for path in pacer.folder.glob("pacer.db*") if not path.is_socket())
    found = subprocess.run(["grep", "-rl", word, *files], capture_output=True, text=True)
    assert found.returncode < 2, found.stderr
    return [path.rsplit("/")[-1] for path in found.stdout.split()]


def count_purged(pacer):
    return pacer.value(
        "SELECT count(*) FROM pacer_deletions WHERE purged_at IS NOT NULL AND leftovers IS NULL"
    )


class Replicator:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        writer.execute("CREATE TABLE _litestream_seq (id INTEGER PRIMARY KEY, seq INTEGER)")
        self.checkpoint()

    def checkpoint(self):
        self.reader.rollback()
        self.writer.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self.reader.execute("BEGIN")
        self.reader.execute("SELECT * FROM _litestream_seq").fetchall()
        self.writer.execute("INSERT INTO _litestream_seq (seq) VALUES (1)")


@pytest.fixture
def replicator(pacer):
    with (
        contextlib.closing(pacer.connect()) as reader,
        contextlib.closing(pacer.connect()) as other,
    ):
        yield Replicator(reader, other)


def test_a_purge_ends_with_the_log_and_leaves_no_scrap(pacer, replicator):
    pacer.configure(PURGE_SOON)
    add_crowd(pacer)
    replicator.checkpoint()
    delete_leavers(pacer)
    pacer("tick")
    assert "write-ahead log" not in pacer.tick("2027-01-10T13:00:00Z").stderr
    assert "purges are" not in pacer.problems()
    assert "write-ahead log" in pacer.tick("2027-01-10T15:01:00Z").stderr
    assert "900 purges are unfinished" in pacer.problems()
    assert (len(pacer.events("account.purged")), count_purged(pacer)) == (900, 0)

    replicator.checkpoint()
    assert holding(pacer, "leaver") == ["pacer.db", "pacer.db-wal"]
    pacer("tick")
    assert (count_purged(pacer), holding(pacer, "leaver")) == (900, [])
    assert pacer.value("SELECT count(*) FROM pacer_view_members") == 300
    assert pacer.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_later_purge_waits_for_its_own_log(pacer, replicator):
    pacer.configure(PURGE_SOON)
    pacer.add_members("id,email", "early,early@example.com", "tardy,tardy@example.com")
    pacer("members", "delete", "early")
    pacer.tick("2027-01-10T13:00:00Z")
    pacer("members", "delete", "tardy")
    replicator.checkpoint()
    pacer.tick("2027-01-10T14:00:00Z")
    assert (len(pacer.events("account.purged")), count_purged(pacer)) == (2, 1)
    replicator.checkpoint()
    pacer("tick")
    assert (count_purged(pacer), holding(pacer, "tardy")) == (2, [])


def test_checkpoint_fails_until_the_reader_lets_go(pacer, replicator):
    add_crowd(pacer)
    assert "Stop Litestream" in pacer("checkpoint", status=1).stderr
    replicator.reader.rollback()
    assert pacer.json("checkpoint")["bytes"] > 500_000
    assert (pacer.folder / "pacer.db-wal").stat().st_size < 20_000
    assert pacer.value("SELECT count(*) FROM pacer_view_members") == 1200


def test_doctor_warns_of_a_litestream_that_has_stopped(pacer):
    assert "litestream" not in examine(pacer)
    pacer.sql("CREATE TABLE _litestream_seq (id INTEGER PRIMARY KEY, seq INTEGER)")
    assert "not seen running" in examine(pacer)["litestream"]["detail"]
