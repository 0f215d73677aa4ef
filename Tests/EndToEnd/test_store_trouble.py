"""A full disk and a locked database."""

import contextlib
import resource

import pytest
from harness import PATIENCE, until
from mail_server import SlowMailServer
from mishaps import disk_full
from systemd_socket import NotifySocket

FEBRUARY = "2027-02-01T00:00:00Z"
FULL = (1024, resource.RLIM_INFINITY)


@pytest.fixture
def app(pacer):
    """The app's connection, to a store where one member's reset is coming."""
    pacer.add_members("id,email", "a,a@example.com")
    with contextlib.closing(pacer.connect()) as connection:
        connection.execute("SELECT 1 FROM pacer_meta").fetchall()
        yield connection


def test_a_tick_on_a_full_disk_fails_with_the_remedy_and_loses_nothing(pacer, app):
    pacer.move_clock(FEBRUARY)
    before = pacer.dump()
    failed = pacer(
        "tick", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, FULL)
    )
    assert "free space" in failed.stderr
    assert pacer.dump() == before
    pacer("tick")
    assert len(pacer.events("quota.reset")) == 1


def test_the_daemon_outlasts_a_full_disk_and_sends_nothing_twice(pacer, app):
    systemd = NotifySocket(pacer)
    with SlowMailServer() as server:
        pacer.env |= {"PACER_EMAIL_URL": server.url, "PACER_EMAIL_FROM": "coach@example.com"}
        daemon = pacer.serve()
        pacer.add_members("id,email", "b,b@example.com", options=["--invite"])
        assert server.reached.wait(PATIENCE)
        with disk_full(daemon):
            server.release.set()
            assert "free space" in daemon.await_log("work=outbox")
            pacer.move_clock(FEBRUARY)
            assert "free space" in daemon.await_log("work=quota-reset")
            assert "free space" in systemd.next_with("STATUS", "Retrying")["STATUS"]
            assert pacer.events("message.sent") == pacer.events("quota.reset") == []
        daemon.await_log("recovered")
        systemd.next_with("STATUS", "Running")
        until(lambda: len(pacer.events("quota.reset")) == 2)
    assert len(server.messages) == len(pacer.events("message.sent")) == 1
    assert pacer.value("PRAGMA integrity_check") == "ok"


def test_a_locked_database_fails_a_tick_and_only_delays_the_daemon(pacer, app):
    pacer.move_clock(FEBRUARY)
    app.execute("BEGIN IMMEDIATE")
    daemon = pacer.serve()
    assert "end its transaction" in pacer("tick", status=1).stderr
    assert "end its transaction" in daemon.await_log("will try again")
    app.execute("ROLLBACK")
    daemon.await_log("recovered")
    assert len(pacer.events("quota.reset")) == 1
    assert daemon.stop() == 0


def grow_log(pacer, app):
    app.execute("CREATE TABLE IF NOT EXISTS uploads (content)")
    for _ in range(20):
        app.execute("INSERT INTO uploads VALUES (randomblob(1000000))")
    log = pacer.folder / "pacer.db-wal"
    assert log.stat().st_size > 20_000_000
    return log


def test_an_idle_tick_checkpoints_and_trims_what_only_the_app_wrote(pacer, app):
    log = grow_log(pacer, app)
    assert "Nothing was due" in pacer("tick").stdout
    assert log.stat().st_size < 1_000_000 < 20_000_000 < pacer.db.stat().st_size


def test_the_daemon_trims_the_log_once_a_long_reader_has_left(pacer, app):
    pacer.serve()
    with contextlib.closing(pacer.connect()) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM pacer_meta").fetchall()
        log = grow_log(pacer, app)
        pacer("tick")
        assert log.stat().st_size > 20_000_000
    until(lambda: log.stat().st_size < 1_000_000)
