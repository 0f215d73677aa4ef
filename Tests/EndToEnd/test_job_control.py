"""Locks, fan-in, how a command is set up, and pauses."""

import sys

import pytest
from harness import BINARY, START

# Fails if another run is inside too.
ALONE = "Command=mkdir inside && echo $PACER_JOB_NAME >> order && sync . && rmdir inside"


def states(pacer, job):
    return [run["state"] for run in reversed(pacer.json("runs", job))]


def test_jobs_with_one_lock_take_turns_across_processes(pacer):
    pacer.add_job("dump", ALONE, "Lock=database", "Concurrency=8")
    pacer.add_job("vacuum", ALONE, "Lock=disk, Database", "Concurrency=8")
    for _ in range(10):
        for job in ("dump", "vacuum"):
            pacer.insert("tasks", job=job)
    assert [tick.wait() for tick in [pacer.start("tick") for _ in range(3)]] == [0, 0, 0]
    assert states(pacer, "dump") == states(pacer, "vacuum") == ["succeeded"] * 10


def test_waiting_for_a_lock_shows_and_a_dead_holder_gives_it_up(pacer):
    holder = pacer.add_job("dump", "Command=sleep 999", "Lock=database")
    pacer.add_job("vacuum", "Command=true", "Lock=database")
    pacer.add_job("free", "Command=true", "Lock=other")
    pacer("tasks", "add", "dump")
    daemon = pacer.serve()
    daemon.await_log("started")
    holder.unlink()
    daemon.reload()
    for job in ("vacuum", "free"):
        pacer("tasks", "add", job)
    daemon.await_log("succeeded job=free")
    pacer.move_clock("2027-01-10T12:05:00Z")
    assert pacer.problems().startswith(
        "vacuum has 1 run waiting for the lock database, which run 1"
    )
    by_hand = pacer.start("run", "vacuum", "--here")
    by_hand.await_log("Waiting for the lock database")
    daemon.kill()
    assert by_hand.wait() == 0


def test_after_all_waits_for_each_and_after_for_either(pacer):
    for name in "ab":
        pacer.add_job(name, "SQL=SELECT 1")
    pacer.add_job("both", "AfterAll=a b", "SQL=SELECT 1")
    pacer.add_job("either", "After=a b", "SQL=SELECT 1")
    counts = []
    for name in "aabba":
        pacer("run", name)
        counts.append(len(states(pacer, "both")))
    assert (counts, len(states(pacer, "either"))) == ([0, 0, 1, 1, 2], 5)


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_failed_round_is_mended_by_hand_or_else_dropped(pacer, is_mended):
    pacer.add_job("early", "Schedule=0 1 * * *", "Command=test -e ok")
    pacer.add_job("late", "Schedule=0 2 * * *", "Command=true")
    pacer.add_job("both", "AfterAll=early late", "Command=true")
    pacer.tick(START)
    pacer("tick", "--now", "2027-01-11T01:00:00Z", status=1)
    pacer.tick("2027-01-11T02:00:00Z")
    pacer.write("ok", "")
    if is_mended:
        pacer("run", "early")
    pacer.tick("2027-01-12T01:00:00Z")
    assert len(states(pacer, "both")) == is_mended
    pacer.tick("2027-01-12T02:00:00Z")
    assert len(states(pacer, "both")) == is_mended + 1


def test_a_command_gets_its_shell_umask_priority_input_and_variables(pacer):
    pacer.env["HOME"] = "/usr"
    text = '# ours\r\nA=from the file \r\nexport B="two\\" $words"\r\nC=\'x\r\ny\'\r\n'
    variables = pacer.write("app.env", text)
    pacer.add_job(
        "show",
        "Command=echo ${BASH_VERSION:+bash} $- $(umask) $(nice) $PWD; \\",
        '  printf "%s|" "$A" "$B" "$C"; \\',
        "  cat - /proc/self/oom_score_adj; exit 24",
        "Shell=/bin/bash -u",
        "UMask=027",
        "Nice=19",
        "WorkingDirectory=~/bin",
        "Environment=A=overruled",
        f"EnvironmentFile={variables}",
        "EnvironmentFile=-/nowhere",
        r"Input=\sone\ntwo",
        "SuccessExitStatus=23 24",
    )
    lines = ["bash huBc 0027 19 /usr/bin", 'from the file|two" $words|x', "y| one", "two", "500"]
    assert pacer("run", "show").stdout.splitlines() == lines
    variables.write_text("A=1\nPASSWORD hunter2\n")
    told = pacer("run", "show", status=1).stderr
    assert "app.env:2: expected NAME=value" in told and "hunter2" not in told
    assert "app.env:2" in pacer("check").stdout


def test_memory_max_counts_all_of_a_commands_processes(pacer):
    hold = f"{sys.executable} -S -c 'import time; x = b\"x\" * (40 << 20); time.sleep(%s)'"
    pacer.add_job("fits", f"Command={hold % 0.3}", "MemoryMax=64M")
    pacer.add_job("grows", f"Command=(setsid {hold % 999} &); {hold % 999}", "MemoryMax=64M")
    pacer("run", "fits")
    assert "used more than 64M of memory" in pacer("run", "grows", status=1).stderr


@pytest.mark.parametrize(
    "line, remedy",
    [
        ("UMask=099", "in octal"),
        ("Nice=-5", "Use 0 to 19"),
        ("MemoryMax=lots", "512K, 64M"),
        ("MemoryMax=512", "Use 1M to"),
        ("SuccessExitStatus=256", "Use 0 to 255"),
        ("AfterAll=job", "goes round in a cycle"),
        ("OnFailure=bakup", "Did you mean 'backup'"),
        ("Notify=always", "output"),
        ("NotifyTo=root", "a whole email address"),
        ("User=www-data", "stays with systemd"),
        ("OnCalendar=daily", "Write Schedule="),
    ],
)
def test_a_bad_value_is_refused_with_its_remedy(bare, line, remedy):
    bare.add_job("job", "Command=true", line)
    told = bare("check", status=2).stderr
    assert "job.job:3" in told and remedy in told


def test_a_pause_ends_by_itself_and_not_before(pacer, request):
    pacer.add_job("export", "Schedule=30 12 * * *", "SQL=SELECT 1")
    site = request.getfixturevalue("site")
    site.advance("0")
    assert "is past" in pacer("pause", "export", "--until", START, status=2).stderr
    answer = site.admin.post("/v1/admin/jobs/export/pause", {"until": "2h"})
    assert answer["until"] == "2027-01-10T14:00:00Z"
    assert "export is paused until 2027-01-10T14:00:00Z" in pacer.problems()
    site.advance("3h")
    assert [run["started_at"] for run in pacer.json("runs", "export")] == ["2027-01-10T14:00:00Z"]


def test_a_pause_of_all_spares_what_is_resumed_and_leaves_what_was_paused(pacer):
    for name in ("broken", "needed", "usual"):
        pacer.add_job(name, "SQL=SELECT 1")
        pacer("tasks", "add", name)
    pacer("pause", "broken")
    pacer("pause", "usual", "--until", "1m")
    pacer("pause", "--all")
    pacer("resume", "needed")
    pacer.tick("2027-01-10T12:01:00Z")
    assert (states(pacer, "needed"), states(pacer, "usual")) == (["succeeded"], ["queued"])
    assert len(pacer.problems().splitlines()) == 2
    assert "but broken" in pacer("resume", "--all").stdout
    pacer("tick")
    assert (states(pacer, "broken"), states(pacer, "usual")) == (["queued"], ["succeeded"])
    pacer("pause", status=2)


def test_a_pause_of_all_covers_jobs_that_its_caller_has_no_file_for(pacer):
    pacer("pause", "--all", "--until", "4h")
    assert "until 2027-01-10T16:00:00Z" in pacer("pause", "outbox", "--until", "1h").stdout
    pacer.add_job("new", "SQL=SELECT 1", "StaleAfter=2h")
    pacer("tasks", "add", "new")
    pacer("tick")
    pacer.tick("2027-01-10T15:59:59Z")
    assert states(pacer, "new") == ["queued"]
    assert "new has had no success" in pacer.problems()
    pacer.tick("2027-01-10T16:00:00Z")
    assert states(pacer, "new") == ["succeeded"]
    assert "2h" in pacer("pause", "new", "--until", "10:00", status=2).stderr


def test_own_jobs_are_listed_first(pacer):
    pacer.add_job("zebra", "Command=true")
    pacer.add_job("outbox", "Description=Still built in")
    assert [line.split()[0] for line in pacer("jobs").stdout.splitlines()[1:3]] == [
        "zebra",
        "account-purge",
    ]


def test_a_pacer_inside_a_job_is_quiet(pacer):
    pacer.add_job("outer", f"Command={BINARY} status --config /dev/null > /dev/null")
    assert pacer("run", "outer").stderr == "outer succeeded: exit status 0 (run 1)\n"
