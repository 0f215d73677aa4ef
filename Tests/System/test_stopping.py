"""A stop, a restart or an upgrade with a command in flight."""

import manual
import pytest
from machines import attempts

WAYS = {
    "stop": "systemctl stop pacer",
    "restart": "systemctl restart pacer",
    "upgrade": "dpkg -i /opt/packages/new/.build/*.deb",
}


@pytest.mark.parametrize("way", WAYS)
def test_a_command_in_flight_finishes(host, way):
    host.add_gated_job("export", work=2)
    manual.start_daemon(host)
    host.begin("export")
    host(f"({WAYS[way]}; echo $? > /run/status) > /dev/null 2>&1 &")
    host.until(lambda: host.show("ActiveState") == "deactivating", "the stop to begin")
    host.open_gate()
    host.until("[ -s /run/status ]", f"the {way}")
    assert host.lines("/run/status") == ["0"]
    assert host.steps("export") == ["start", "end"]
    assert attempts(host.finished_run("export")) == ["succeeded"]
    assert host.show("ActiveState") == ("inactive" if way == "stop" else "active")


@pytest.mark.parametrize("way", WAYS)
def test_a_command_that_outlasts_the_wait_starts_again(host, way):
    # One way keeps the default wait, which has to fit inside the unit's own.
    if way != "restart":
        host.configure("[Runs]\nStopWait=1s")
    host.add_gated_job("slow")
    host.add_gated_job("deaf", "KillAfter=5m", first="trap '' TERM")
    manual.start_daemon(host)
    for job in ["slow", "deaf"]:
        host.begin(job)
    host(WAYS[way])
    assert "Failed with result" not in host.journal()
    if way == "stop":
        assert host.attempt("pgrep -u pacer").status == 1
        host("systemctl start pacer")
    host.open_gate()
    for job in ["slow", "deaf"]:
        assert attempts(host.finished_run(job)) == ["interrupted", "succeeded"]
        assert host.steps(job) == ["start", "start", "end"]
