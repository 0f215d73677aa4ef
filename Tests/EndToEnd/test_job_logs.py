"""Whole output in files, within its limits, and what may not be in it."""

import json
import os
import re

import pytest
from harness import START, until
from mishaps import COUNT

FLOOD = "echo 'error: the first line'; yes filler | head -c 500000"


def logs_of(pacer):
    return sorted(path for path in (pacer.folder / "pacer.db-logs").glob("*/*"))


def test_an_error_before_a_flood_is_kept(pacer):
    pacer.add_job("flood", f"Command={FLOOD}; exit 1")
    shown = pacer("run", "flood", status=1).stdout
    for name in ("flood", 1):
        done = pacer("logs", name)
        assert done.stdout == shown and "failed: exit status 1" in done.stderr
    assert shown.startswith("error: the first line\n") and len(shown) > 500_000
    assert pacer.json("logs", 1) == {"run": 1, "attempt": 1, "output": shown}


def test_output_outlasts_a_kill_and_reaches_the_record(pacer):
    pacer.add_job("long", f"Command={FLOOD}; echo; echo so far; sleep 999")
    pacer("tasks", "add", "long")
    daemon = pacer.serve()
    until(lambda: pacer.json("runs", "show", 1).get("output", "").endswith("so far\n"))
    daemon.kill()
    pacer("tick", status=1)
    assert pacer("logs", "long").stdout.startswith("error: the first line\n")
    assert pacer.json("runs", "show", 1)["history"][0]["output"].endswith("so far\n")


def test_following_gives_each_line_as_it_comes_through_attempts_and_runs(pacer):
    gate = pacer.folder / "gate"
    os.mkfifo(gate)
    command = "Command=echo run $PACER_RUN_ID try $PACER_ATTEMPT; exit $(cat gate)"
    pacer.add_job("talk", command, "Retries=1")
    pacer("tasks", "add", "talk")
    followers = [pacer.start("logs", name, "--follow") for name in (1, "talk")]
    pacer.serve()
    for line, status in [("run 1 try 1\n", "1"), ("run 1 try 2\n", "0")]:
        assert [each.popen.stdout.readline() for each in followers] == [line, line]
        gate.write_text(status)
        until(lambda: pacer.json("runs", "show", 1)["history"])
        pacer.move_clock("2027-01-10T13:00:00Z")
    assert followers[0].wait() == 0
    run = pacer.json("tasks", "add", "talk")["id"]
    assert followers[1].popen.stdout.readline() == f"run {run} try 1\n"


def test_a_run_past_its_limit_keeps_its_start_and_end_and_says_how_much_is_gone(pacer):
    pacer.configure("[Output]\nPerRun=128K\n")
    pacer.add_job("count", "Command=seq 1 200000")
    whole = pacer("run", "count").stdout
    start, gone, end = re.split(r"\n\[([\d,]+) bytes left out\]\n", pacer("logs", 1).stdout)
    assert whole.startswith(start) and whole.endswith(end)
    assert len(start) + int(gone.replace(",", "")) + len(end) == len(whole)
    assert len(start) == 64 << 10 and len(end) > 31 << 10
    assert sum(path.stat().st_size for path in logs_of(pacer)) <= 128 << 10


def test_the_largest_job_makes_room_and_old_logs_go(pacer):
    pacer.configure("[Output]\nTotal=256K\nKeepFor=2d\n")
    pacer.add_job("quiet", "Command=echo one line")
    pacer.add_job("loud", "Command=head -c 100000 /dev/zero")
    for job in ["quiet"] + ["loud"] * 4:
        pacer("tasks", "add", job)
    pacer.tick(START)
    assert [path.name for path in logs_of(pacer)] == ["4.1.log", "5.1.log", "1.1.log"]
    pacer.tick("2027-01-12T11:59:59Z")
    assert len(logs_of(pacer)) == 3
    pacer.tick("2027-01-12T12:00:00Z")
    assert logs_of(pacer) == []
    assert pacer("logs", "quiet").stdout == "one line\n"


@pytest.mark.parametrize("settings", ["", "[Output]\nKeepFor=36500d\n"])
def test_a_purge_takes_the_logs_of_the_members_tasks(pacer, settings):
    pacer.configure(settings)
    pacer.add_members("id,email", "omar,omar@example.com")
    pacer.add_job("show", "Command=cat")
    for payload in ({"member": "omar"}, {"order": 7}):
        pacer("tasks", "add", "show", "--payload", json.dumps(payload))
    pacer("members", "delete", "omar")
    for day in (10, 18, 19):
        pacer.tick(f"2027-01-{day}T12:00:00Z")
    assert [path.read_text() for path in logs_of(pacer)] == ['{"order": 7}']


def test_sql_has_a_file_only_for_long_output_and_maintenance_removes_strays(pacer):
    pacer.add_job("short", "SQL=SELECT 1 AS n")
    pacer.add_job("long", f"SQL={COUNT.format(5000)} SELECT n FROM c")
    for job in ("short", "long"):
        pacer("run", job)
    assert pacer("logs", "short").stdout == '{"n":1}\n'
    assert pacer("logs", "long").stdout == "".join(f'{{"n":{n + 1}}}\n' for n in range(5000))
    for name in ("99.1.log", "notes.txt"):
        pacer.write(f"pacer.db-logs/long/{name}", "from before a restore")
    assert "removed 1 stray" in pacer("run", "store-maintenance").stderr
    assert [path.name for path in logs_of(pacer)] == ["2.1.log", "notes.txt"]


def test_a_log_that_cannot_be_written_does_not_fail_the_run(pacer):
    pacer.write("pacer.db-logs", "a file where the folder should be")
    pacer.add_job("greet", "Command=echo hello")
    assert "gets no log file" in pacer("run", "greet").stderr
    assert pacer("logs", "greet").stdout == "hello\n"


def test_the_journal_gets_lines_by_setting(pacer):
    pacer.configure("[Output]\nJournal=yes\n")
    pacer.add_job("told", r"Command=printf 'one\n<3>two'")
    pacer.add_job("hushed", "Command=echo three", "Journal=no")
    for job in ("told", "hushed"):
        pacer("tasks", "add", job)
    lines = [line.split(" ", 1)[1] for line in pacer("tick").stderr.splitlines()]
    assert lines == [f"info output job=told run=1 line={text}" for text in ("one", "<3>two")]


def test_credentials_and_settings_secrets_are_masked_even_across_chunks(pacer):
    credential = pacer.write("credentials/anything", "correct horse\n")
    pacer.env["CREDENTIALS_DIRECTORY"] = str(credential.parent)
    pacer.configure("[Email]\nURL=smtp://127.0.0.1:1\nUsername=coach\nPassword=hunter22\n")
    # The second half is printed only once Pacer has taken the first.
    halves = "printf 'x hunt'; until grep -qs x pacer.db-logs/leak/*; do :; done; echo er22 hunt"
    pacer.add_job("leak", f"Command=cat credentials/*; {halves}; printf correct")
    expected = "[redacted]\nx [redacted] hunt\ncorrect"
    assert pacer("run", "leak").stdout == expected
    assert pacer("logs", "leak").stdout == expected
    assert pacer.json("runs", "show", 1)["history"][0]["output"] == expected
