"""What only a machine of its own can show: its clock, its memory, a reboot and a power cut."""

from datetime import UTC, datetime

import manual
from harness import ms
from machines import DATA, attempts

HOUR = 3600


def test_steps_of_the_clock_run_no_time_twice_and_none_early(vm):
    def runs(job):
        """Each run's scheduled time, and what the clock said to its command."""
        pairs = map(str.split, vm.lines(f"{DATA}/{job}.times"))
        return [(ms(scheduled) // 1000, int(actual)) for scheduled, actual in pairs]

    def await_run(job, time):
        vm.until(lambda: any(due >= time for due, _ in runs(job)), f"{job} at {time}")

    start = (int(vm("date +%s")) // HOUR + 2) * HOUR
    fixed = {"repeated": start, "neared": start + 2 * HOUR, "passed": start + 4 * HOUR}
    note = "Command=echo $PACER_SCHEDULED_AT $(date +%s) >> $PACER_JOB_NAME.times"
    for job, time in fixed.items():
        vm.add_job(job, f"Schedule=0 {datetime.fromtimestamp(time, UTC).hour} * * *", note)
    vm.add_job("beat", "Schedule=@every 30s", note)
    manual.start_daemon(vm)

    vm(f"date -s @{start - 5}")
    await_run("repeated", start)
    await_run("beat", start)
    # Straight after a beat, so that no command is between its start and its look at the clock.
    vm(f"date -s @{start - 5}")
    await_run("beat", start + 30)
    vm(f"date -s @{fixed['neared'] - 10}")
    await_run("neared", fixed["neared"])
    vm(f"date -s @{fixed['passed'] + 600}")
    await_run("passed", fixed["passed"])
    await_run("beat", fixed["passed"] + 600)

    for job, time in fixed.items():
        assert [due for due, _ in runs(job)] == [time]
    beats = [due for due, _ in runs("beat")]
    assert beats == sorted(set(beats))
    assert len(beats) < 20, "the beats that the clock leapt over were run one by one"
    assert [run for job in [*fixed, "beat"] for run in runs(job) if run[1] < run[0]] == []
    assert vm.show("NRestarts") == "0"


def test_a_job_that_runs_out_of_memory_fails_alone(vm):
    vm.add_gated_job("bystander")
    vm.add_job("hog", "Command=exec tail /dev/zero")
    manual.start_daemon(vm)
    started = vm.show("InvocationID")
    vm.begin("bystander")
    vm.pacer("tasks add hog")
    vm.until("[[ $(dmesg) = *'Out of memory: Killed process '*' (tail)'* ]]", "the kernel's kill")
    assert attempts(vm.finished_run("hog")) == ["failed"]
    vm.open_gate()
    assert attempts(vm.finished_run("bystander")) == ["succeeded"]
    assert (vm.show("InvocationID"), vm.show("SubState")) == (started, "running")


def test_a_reboot_runs_its_jobs_once_and_loses_no_work(vm):
    def await_boots(expected):
        vm.until(lambda: len(vm.lines(f"{DATA}/boots")) >= len(expected), "the boot's job")
        # Any run that a start queues is older than this one.
        vm.pacer("run witness")
        assert len(vm.json("runs --job greet")) == len(expected)
        assert vm.lines(f"{DATA}/boots") == expected

    boot_id = "cat /proc/sys/kernel/random/boot_id"
    vm.configure("[Runs]\nStopWait=20s")
    vm.add_job("greet", "Schedule=@reboot", f"Command={boot_id} >> boots")
    vm.add_job("witness", "Command=true")
    vm.add_gated_job("short", work=8)
    vm.add_gated_job("long", first="[ -e long.steps ] || { echo start > long.steps; sleep 600; }")
    manual.start_daemon(vm)
    # As with cron, a job that is new since the boot waits for the next one.
    await_boots([])

    vm.begin("short")
    vm.begin("long")
    vm.open_gate()
    vm.shut_down()
    vm.boot()
    await_boots([vm(boot_id)])
    assert "in_flight=2" in vm.journal("-b -1")
    assert attempts(vm.finished_run("short")) == ["succeeded"]
    assert attempts(vm.finished_run("long")) == ["interrupted", "succeeded"]
    vm("systemctl restart pacer")
    await_boots([vm(boot_id)])


def test_a_power_cut_loses_no_commit_and_repeats_no_sql_task(vm):
    def done():
        return int(vm.sql("SELECT count(*) FROM done"))

    total = 600
    vm.add_job("record", "SQL=INSERT INTO done VALUES (:payload)")
    vm.add_gated_job("talker", first="echo said before the cut")
    vm.sql("CREATE TABLE done (task INTEGER)")
    # Not enabled, so that the store can be seen as the cut left it.
    vm("sync; systemctl start pacer")
    vm.begin("talker")
    vm.until(lambda: "said before the cut" in vm.pacer("logs talker"), "the output")
    # Pacer leaves a log to the kernel, which writes it out within half a minute.
    vm(f"sync {DATA}/pacer.db-logs/talker/*")
    tasks = f"SELECT 'record', CAST(value AS TEXT) FROM generate_series(1, {total})"
    vm.sql(f"INSERT INTO pacer_inbox_tasks (job, payload) {tasks}")
    seen = vm.until(lambda: (count := done()) >= 50 and count, "some of the tasks")
    vm.cut_power()

    vm.boot()
    assert vm.sql("PRAGMA integrity_check") == "ok"
    assert seen <= done() < total
    manual.start_daemon(vm)
    vm.until(lambda: done() >= total, "the rest of the tasks")
    waiting = "SELECT count(*) FROM pacer_runs WHERE job = 'record' AND state != 'succeeded'"
    assert vm.sql(waiting) == "0"
    assert vm.sql("SELECT count(*), count(DISTINCT task) FROM done") == f"{total}|{total}"
    assert vm.pacer("verify") == "Nothing is wrong."
    assert attempts(vm.finished_run("talker")) == ["failed"]
    assert "said before the cut" in vm.pacer("logs talker")
