"""A full disk and a locked database."""

import contextlib
import resource

import pytest
from harness import PATIENCE, until
from mail_server import SlowMailServer
from systemd_socket import NotifySocket

FEBRUARY = "2027-02-01T00:00:00Z"
# No page fits below this limit on file size, so every commit fails as on a full disk.
FULL = (1024, resource.RLIM_INFINITY)
ROOMY = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)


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
        resource.prlimit(daemon.popen.pid, resource.RLIMIT_FSIZE, FULL)
        server.release.set()
        assert "free space" in daemon.await_log("work=outbox")
        pacer.move_clock(FEBRUARY)
        assert "free space" in daemon.await_log("work=quota-reset")
        assert "free space" in systemd.next_with("STATUS", "Retrying")["STATUS"]
        assert pacer.events("message.sent") == pacer.events("quota.reset") == []

        resource.prlimit(daemon.popen.pid, resource.RLIMIT_FSIZE, ROOMY)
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
