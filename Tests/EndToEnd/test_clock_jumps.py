"""A live store under libfaketime, and gaps on a sandbox."""

import json
import signal
from pathlib import Path

import pytest
from harness import PATIENCE, until
from mail_server import SlowMailServer
from systemd_socket import NotifySocket

BAD_BOOT = "2098-01-01 00:00:00"
REMEDY = "pacer clock accept"


@pytest.fixture
def set_clock(bare):
    """Makes a live store with one member, and sets the wall clock of its processes."""
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    setting = bare.folder / "faketime"

    def set_clock(time):
        bare.write("faketime.new", time).replace(setting)

    bare.env |= {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(setting),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "NO_FAKE_STAT": "1",
        "TZ": "UTC",
    }
    set_clock("2027-01-31 12:00:00")
    bare("init")
    bare.add_members("id,email", "a,a@example.com")
    yield set_clock
    # libfaketime removes its shared memory only on a clean exit.
    for process in bare.processes:
        process.stop()


def resets(pacer):
    return [event["due_at"] for event in pacer.events("quota.reset")]


def test_stepping_back_repeats_nothing(bare, set_clock):
    for time in ["02-01 00:00:01", "01-31 23:00:00", "02-01 00:00:01", "01-01 00:00:00"]:
        set_clock(f"2027-{time}")
        bare("tick")
        assert resets(bare) == ["2027-02-01T00:00:00Z"]
    clock = bare.json("clock")
    assert (clock["state"], clock["last_known_at"]) == ("behind", "2027-02-01T00:00:01Z")


def test_a_clock_far_ahead_holds_every_writer_until_it_is_corrected(bare, set_clock):
    newcomers = bare.write("new.csv", "id,email\nb,b@example.com\n")
    before = bare.dump()
    set_clock(BAD_BOOT)
    for words in ["tick", "run quota-reset", "members show a", f"members import {newcomers}"]:
        assert REMEDY in bare(*words.split(), status=1).stderr
    [problem] = bare.json("status")["problems"]
    assert REMEDY in problem
    assert bare.json("clock")["state"] == "held"
    assert bare.dump() == before

    set_clock("2027-02-01 00:00:00")
    bare("tick")
    assert resets(bare) == ["2027-02-01T00:00:00Z"]
    assert bare.json("clock")["state"] == "trusted"


def test_the_hold_begins_just_past_the_longest_jump(bare, set_clock):
    set_clock("2027-03-17 12:00:00")
    assert bare.json("clock")["state"] == "trusted"
    set_clock("2027-03-17 12:00:01")
    assert bare.json("clock")["state"] == "held"
    bare.configure("[Clock]\nLongestJump=46d\n")
    bare("tick")


@pytest.mark.parametrize("cure", ["correct", "accept", "reload"])
def test_the_daemon_waits_out_a_hold_and_carries_on(bare, set_clock, cure):
    bare.configure("")
    systemd = NotifySocket(bare)
    set_clock("2027-06-10 00:00:00")
    daemon = bare.serve()
    assert REMEDY in systemd.next_with("READY")["STATUS"]
    assert REMEDY in daemon.log[0]
    assert resets(bare) == []
    if cure == "correct":
        set_clock("2027-02-01 00:00:00")
    elif cure == "accept":
        assert bare.json("clock", "accept")["accepted"] is True
        assert bare.json("clock", "accept")["accepted"] is False
        [(before,)] = bare.sql("SELECT before FROM pacer_audit WHERE action = 'clock.accept'")
        assert json.loads(before) == {"last_known_at": "2027-01-31T12:00:00Z"}
    else:
        bare.configure("[Clock]\nLongestJump=365d\n")
        daemon.popen.send_signal(signal.SIGHUP)
    daemon.await_log("the hold is over")
    systemd.next_with("STATUS", "Running")
    assert until(lambda: resets(bare)) == ["2027-02-01T00:00:00Z"]


def test_a_send_that_ends_during_a_hold_is_recorded_at_the_last_good_time(bare, set_clock):
    with SlowMailServer() as server:
        bare.env |= {"PACER_EMAIL_URL": server.url, "PACER_EMAIL_FROM": "coach@example.com"}
        daemon = bare.serve()
        bare.add_members("id,email", "b,b@example.com", options=["--invite"])
        assert server.reached.wait(PATIENCE)
        set_clock(BAD_BOOT)
        daemon.await_log("on hold")
        server.release.set()
        [sent] = until(lambda: bare.events("message.sent"))
    assert sent["at"] == "2027-01-31T12:00:00Z"
    assert resets(bare) == []


def test_an_idle_store_notes_the_time_once_an_hour(bare, set_clock):
    watcher = bare.connect()

    def tick_writes(time):
        set_clock(f"2027-01-31 {time}")
        before = watcher.execute("PRAGMA data_version").fetchone()
        bare("tick")
        return watcher.execute("PRAGMA data_version").fetchone() != before

    times = ["12:00:00", "12:59:59", "13:00:00", "13:00:01", "13:59:59"]
    assert [tick_writes(time) for time in times] == [False, False, True, False, False]
    bare.serve()
    set_clock("2027-01-31 15:00:00")
    until(lambda: bare.json("clock")["last_known_at"] == "2027-01-31T15:00:00Z")
    assert bare.json("clock")["gap_ended_at"] is None


def test_a_job_waits_after_an_outage_of_over_a_day(bare, set_clock):
    bare.add_job("quota-reset", "WaitAfterGap=1d")
    for time in ["02-03 00:00:00", "02-03 23:59:59"]:
        set_clock(f"2027-{time}")
        bare("tick")
        assert resets(bare) == []
    jobs = ["account-purge", "quota-reset", "retention"]
    waiting = [{"job": job, "until": "2027-02-04T00:00:00Z"} for job in jobs]
    assert bare.json("clock")["waiting_after_gap"] == waiting
    assert bare.json("status")["problems"] == []
    set_clock("2027-02-04 00:00:00")
    bare("tick")
    assert resets(bare) == ["2027-02-01T00:00:00Z"]


def test_on_a_sandbox_a_jump_is_a_gap_but_never_a_hold(pacer):
    pacer.add_job("quota-reset", "WaitAfterGap=1d")
    pacer.add_members("id,email", "a,a@example.com")
    pacer.tick("2098-01-01T00:00:00Z")
    assert resets(pacer) == []
    pacer.tick("2098-01-02T00:00:00Z")
    assert resets(pacer) == ["2027-02-01T00:00:00Z"]


def test_an_admin_may_run_a_job_that_is_waiting(pacer):
    pacer.add_job("quota-reset", "WaitAfterGap=1d")
    pacer.add_members("id,email", "a,a@example.com")
    pacer("run", "quota-reset", "--now", "2027-02-01T00:00:00Z")
    assert len(resets(pacer)) == 1


def test_travelling_through_the_deadlines_leaves_no_gap(bare):
    bare("demo", "--db", bare.db)
    assert bare.json("clock")["gap_ended_at"] is None


def test_a_schedule_waits_after_a_gap_and_repeats_no_time(bare, set_clock):
    bare.add_job("tidy", "Schedule=@daily", "Command=/bin/true", "WaitAfterGap=1d")
    attempts = "pacer_run_attempts JOIN pacer_runs ON id = run WHERE job = 'tidy'"
    counts = []
    for time in ["01-31 12:00", "02-03 06:00", "02-04 06:00", "02-03 23:00", "02-04 07:00"]:
        set_clock(f"2027-{time}:00")
        bare("tick")
        counts.append(bare.value(f"SELECT count(*) FROM {attempts}"))
    assert counts == [0, 0, 1, 1, 1]


@pytest.mark.parametrize("by_daemon", [False, True])
def test_schedules_that_a_wrong_clock_parked_are_a_finding_and_resume(bare, set_clock, by_daemon):
    bare.add_job("daily", "Schedule=@daily", "Command=echo $PACER_SCHEDULED_AT >> ran")
    bare.add_job("flaky", "Command=test -e ok", "Retries=1")
    bare("tasks", "add", "flaky", "--in", "1h")
    bare("tick")
    set_clock("2027-03-02 12:00:00")
    bare("tick")
    set_clock("2027-01-31 14:00:00")
    bare.write("ok", "")
    if by_daemon:
        bare.serve()
    assert "parked the schedule of backup and 3 other jobs" in bare.problems()
    assert "by a clock that ran ahead" in bare("doctor", status=1).stdout
    assert bare.json("clock", "accept")["accepted"]
    set_clock("2027-02-01 03:30:00")
    if not by_daemon:
        bare("tick")
    until(lambda: bare.json("runs", "backup")[0]["state"] == "succeeded")
    until(lambda: "2027-02-01T00:00:00Z" in (bare.folder / "ran").read_text())
    until(lambda: bare.json("tasks")[0]["state"] == "succeeded")
    until(lambda: "ran ahead" not in bare("doctor").stdout)


def test_inbox_rows_that_nothing_has_come_for_are_a_finding(bare, set_clock):
    bare.insert("usage", member="a", kind="message")
    assert bare.problems() == ""
    set_clock("2027-01-31 15:00:00")
    assert "nothing has run for 3h" in bare.problems()


def test_tasks_timed_by_a_wrong_clock_are_a_finding_and_count_from_its_correction(bare, set_clock):
    bare.add_job("note", "Command=/bin/true")
    set_clock("2027-02-10 12:00:00")
    for when in [[], ["--in", "1h"], ["--at", "2027-02-05T00:00:00Z"]]:
        bare("tasks", "add", "note", *when)
    set_clock("2027-01-31 14:00:00")
    assert "has put off 2 runs" in bare.problems()
    bare("clock", "accept")
    assert "put off" not in bare.problems()
    done = []
    for time in ["01-31 14:00", "01-31 14:59", "01-31 15:00", "02-04 23:59", "02-05 00:00"]:
        set_clock(f"2027-{time}:00")
        bare("tick")
        done.append(len(bare.json("tasks", "list", "--state", "succeeded")))
    assert done == [1, 1, 2, 2, 3]
