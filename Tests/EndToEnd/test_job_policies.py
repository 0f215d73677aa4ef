import pytest
from api_client import Site
from harness import ms, until

RECORD = "Command=echo $PACER_SCHEDULED_AT >> ran"
# Runs until the test lets it go.
GATED = "Command=echo $PACER_SCHEDULED_AT >> ran; while [ ! -e go ]; do sleep 0.02; done"


def ran(pacer):
    path = pacer.folder / "ran"
    return path.read_text().split() if path.exists() else []


def states(pacer, job):
    return [run["state"] for run in reversed(pacer.json("runs", job))]


def at_0030(*days):
    return [f"2027-01-{day}T00:30:00Z" for day in days]


def nightly(pacer, *lines):
    pacer.add_job("nightly", "Schedule=30 2 * * *", "TimeZone=Africa/Cairo", RECORD, *lines)
    pacer("tick")


@pytest.mark.parametrize(
    ("policy", "days"),
    [
        (["Missed=skip"], []),
        (["Missed=once"], [13]),
        (["Missed=all"], [11, 12, 13]),
        (["Missed=all", "Backlog=2"], [12, 13]),
    ],
)
def test_a_restart_after_three_days_follows_the_missed_policy(pacer, policy, days):
    nightly(pacer, *policy)
    pacer.serve().stop()
    pacer.serve("--now", "2027-01-13T12:00:00Z")
    until(
        lambda: set(states(pacer, "nightly"))
        in ({"skipped"}, {"succeeded"}, {"skipped", "succeeded"})
    )
    assert ran(pacer) == at_0030(*days)
    pacer.move_clock("2027-01-14T00:30:00Z")
    until(lambda: ran(pacer) == at_0030(*days, 14))


def test_rival_ticks_run_each_scheduled_time_once_and_never_early(pacer):
    nightly(pacer)
    pacer.tick("2027-01-11T00:29:59.999Z")
    assert ran(pacer) == []
    pacer.move_clock("2027-01-11T00:30:00Z")
    assert [tick.wait() for tick in [pacer.start("tick") for _ in range(6)]] == [0] * 6
    assert ran(pacer) == at_0030(11)


@pytest.mark.parametrize(
    ("overlap", "meanwhile", "finally_"),
    [
        ("skip", ["running", "skipped"], ["succeeded", "skipped"]),
        ("queue", ["running", "queued"], ["succeeded", "succeeded"]),
        ("replace", ["cancelled", "running"], ["cancelled", "succeeded"]),
        ("allow", ["running", "running"], ["succeeded", "succeeded"]),
    ],
)
def test_overlap_policies(pacer, overlap, meanwhile, finally_):
    pacer.add_job("slow", "Schedule=@hourly", GATED, f"Overlap={overlap}")
    pacer.serve()
    until(lambda: ran(pacer))
    pacer.move_clock("2027-01-10T13:00:00Z")
    until(lambda: states(pacer, "slow") == meanwhile)
    pacer.write("go", "")
    until(lambda: states(pacer, "slow") == finally_)


def test_jitter_delays_a_run_by_the_same_amount_in_every_store(pacer):
    starts = []
    for name in ("a.db", "b.db"):
        pacer.env["PACER_DB"] = name
        pacer("init", "--sandbox", "--now", "2027-01-10")
        nightly(pacer, "Jitter=1h")
        pacer.tick("2027-01-10T00:30:00Z")
        starts.append(pacer.json("runs", "nightly")[0]["run_at"])
    assert "2027-01-10T00:30:00Z" < starts[0] == starts[1] < "2027-01-10T01:30:00Z"
    assert ran(pacer) == []


def test_after_follows_only_success(pacer):
    pacer.add_job("first", "Command=test -e ok")
    pacer.add_job("second", "After=first", RECORD)
    pacer("run", "first", status=1)
    pacer("tick")
    assert ran(pacer) == []
    pacer.write("ok", "")
    pacer("run", "first")
    pacer("tick")
    assert [run["trigger"] for run in pacer.json("runs", "second")] == ["after"]
    assert len(ran(pacer)) == 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("After=other", "cycle: job after other after job"),
        ("After=otehr", "Did you mean 'other'?"),
        ("After=quota-reset", "acts at each deadline"),
        ("SQL=SELECT 1", "takes no SQL"),
        ("Missed=never", "Choose from: skip, once, all"),
        ("Schedule=61 * * * *", "61"),
    ],
)
def test_a_bad_policy_is_refused_by_line(pacer, line, complaint):
    pacer.add_job("other", "Command=true", *(["After=job"] if "cycle" in complaint else []))
    pacer.add_job("job", "Command=true", line)
    error = pacer("tick", status=2).stderr
    assert "job.job:3" in error and complaint in error


def test_a_backfill_runs_what_has_not_succeeded(pacer):
    nightly(pacer)
    pacer.tick("2027-01-12T12:00:00Z")
    for _ in range(2):
        pacer("run", "nightly", "--from", "2027-01-10", "--to", "2027-01-20")
        assert ran(pacer) == at_0030(12, 10, 11)


def test_pause_holds_a_job_until_it_is_resumed(pacer):
    nightly(pacer)
    pacer("pause", "nightly")
    pacer.tick("2027-01-12T12:00:00Z")
    assert ran(pacer) == []
    pacer("resume", "nightly")
    pacer("tick")
    assert ran(pacer) == at_0030(12)
    assert [entry["action"] for entry in pacer.json("audit")] == ["job.resume", "job.pause"]


def test_a_task_gets_its_payload_on_stdin_once_at_its_time(pacer):
    payload = '{"note": "$(touch oops) `touch oops`; \'"}'
    pacer.add_job("save", "Command=cat >> saved")
    added = [
        pacer.json("tasks", "add", "save", "--in", "1h", "--payload", payload, "--key", "k")
        for _ in range(2)
    ]
    assert [task["created"] for task in added] == [True, False]
    pacer.tick("2027-01-10T12:59:59Z")
    assert not (pacer.folder / "saved").exists()
    pacer.tick("2027-01-10T13:00:00Z")
    assert (pacer.folder / "saved").read_text() == payload
    assert not (pacer.folder / "oops").exists()


def test_a_task_backs_off_becomes_a_dead_letter_and_can_be_retried(pacer):
    pacer.add_job("flaky", "Command=test -e ok", "Retries=2", "RetryDelay=1m")
    task = pacer.json("tasks", "add", "flaky")["id"]
    pacer("tick")
    first = pacer.json("tasks")[0]["run_at"]
    pacer.tick(first)
    second = pacer.json("tasks")[0]["run_at"]
    assert "2027-01-10T12:01" < first < "2027-01-10T12:01:15"
    assert "2027-01-10T12:03" < second < "2027-01-10T12:03:45"
    pacer("tick", "--now", second, status=1)
    assert [t["attempts"] for t in pacer.json("tasks", "list", "--state", "failed")] == [3]
    pacer.write("ok", "")
    pacer("tasks", "retry", task)
    pacer("tick")
    assert states(pacer, "flaky") == ["succeeded"]


def test_a_cancelled_task_never_runs_and_frees_its_key(pacer):
    pacer.add_job("job", RECORD)
    task = pacer.json("tasks", "add", "job", "--key", "k")["id"]
    assert "is of job, not" in pacer("tasks", "cancel", task, "--job", "other", status=2).stderr
    assert pacer.json("tasks", "cancel", task, task, "--job", "job") == {"cancelled": 1}
    pacer("tick")
    assert ran(pacer) == []
    assert pacer.json("tasks", "add", "job", "--key", "k")["created"]


def test_a_time_due_under_both_the_old_and_the_new_schedule_runs(pacer):
    pacer.add_job("edited", "Schedule=0 3 * * *", RECORD)
    pacer("tick")
    pacer.tick("2027-01-11T02:59:30Z")
    pacer.add_job("edited", "Schedule=0 3,15 * * *", RECORD, "Missed=all")
    pacer.tick("2027-01-11T03:00:30Z")
    assert (ran(pacer), states(pacer, "edited")) == (["2027-01-11T03:00:00Z"], ["succeeded"])


@pytest.mark.parametrize("absence", ["removed", "disabled", "unscheduled"])
def test_a_job_that_returns_waits_for_its_time(pacer, absence):
    nightly(pacer)
    file = pacer.add_job(
        "nightly", RECORD, *["Schedule=@daily", "Enabled=no"] * (absence == "disabled")
    )
    if absence == "removed":
        file.unlink()
    pacer.tick("2027-01-29T12:00:00Z")
    nightly(pacer)
    assert states(pacer, "nightly") == []
    pacer.tick("2027-01-30T00:30:00Z")
    assert ran(pacer) == at_0030(30)


def test_a_tick_without_the_job_files_costs_the_daemon_no_time(pacer):
    nightly(pacer)
    pacer.serve()
    pacer("tick", env=pacer.env | {"PACER_JOBS": ""})
    pacer.move_clock("2027-01-11T00:31:00Z")
    assert until(lambda: ran(pacer)) == at_0030(11)


def test_a_tick_without_the_jobs_folder_loses_no_time_and_no_task(pacer):
    nightly(pacer)
    pacer.insert("tasks", job="nightly", run_at=ms("2027-02-01T00:00Z"))
    pacer("tick", "--now", "2027-01-13T12:00:00Z", env=pacer.env | {"PACER_JOBS": ""})
    pacer("tick")
    assert ran(pacer) == at_0030(13)
    assert [task["state"] for task in pacer.json("tasks")] == ["queued"]


def test_a_time_missed_while_its_file_was_bad_is_made_up(pacer):
    nightly(pacer)
    pacer.add_job("nightly", "nonsense")
    pacer("tick", "--now", "2027-01-11T12:00:00Z", status=2)
    nightly(pacer)
    assert ran(pacer) == at_0030(11)


def test_tick_reports_a_task_that_was_queued_before_it(pacer):
    pacer.add_job("job", RECORD)
    pacer("tasks", "add", "job")
    assert pacer("tick").stdout == "job: 1 run\n"


@pytest.mark.parametrize(
    ("change", "finding", "reason"),
    [("rename", "but no job file", "unknown_job"), ("disable", "but is disabled", "disabled_job")],
)
def test_tasks_that_nobody_will_run_are_a_finding(pacer, change, finding, reason):
    file = pacer.add_job("old", RECORD)
    task = pacer.json("tasks", "add", "old", "--in", "1h")["id"]
    if change == "rename":
        file.rename(file.with_name("new.job"))
    else:
        pacer.add_job("old", RECORD, "Enabled=no")
    assert f"old has 1 run waiting, {finding}" in pacer.problems()
    assert finding in pacer("doctor", status=int(change == "rename")).stdout
    assert f'pacer_stuck{{reason="{reason}"}} 1' in Site(pacer).anyone.get("/metrics").text
    assert states(pacer, "old") == ["queued"]
    pacer("tasks", "cancel", task)
    assert pacer.problems() == ""


def test_a_dead_letter_stays_a_finding_after_a_later_success(pacer):
    pacer.add_job("picky", "Command=grep -q good")
    for payload in ('"bad"', '"good"'):
        pacer("tasks", "add", "picky", "--payload", payload)
    pacer("tick", status=1)
    assert "picky has 1 task that failed for good" in pacer.problems()
