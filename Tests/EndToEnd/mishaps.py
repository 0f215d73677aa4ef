"""What a server does to a running pacer, and jobs whose every effect can be counted."""

import contextlib
import json
import os
import resource

from harness import until

# About a third of a second's work for SQLite, and work that never ends.
COUNT = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT {}) "
SLOW = COUNT.format(1_500_000) + "SELECT count(*) FROM c"
ENDLESS = COUNT.format(-1) + "SELECT count(*) FROM c"


@contextlib.contextmanager
def locked(pacer):
    """The app holds the write lock."""
    with contextlib.closing(pacer.connect()) as app:
        app.execute("BEGIN IMMEDIATE")
        yield app


@contextlib.contextmanager
def limited(process, kind, most):
    before = resource.prlimit(process.popen.pid, kind)
    resource.prlimit(process.popen.pid, kind, (most, before[1]))
    yield
    resource.prlimit(process.popen.pid, kind, before)


def disk_full(process):
    """No page fits below this limit on file size, so every commit fails as on a full disk."""
    return limited(process, resource.RLIMIT_FSIZE, 1024)


def out_of_descriptors(process):
    """It keeps those that it has, and can still wait on them."""
    held = {int(name) for name in os.listdir(f"/proc/{process.popen.pid}/fd")}
    return limited(process, resource.RLIMIT_NOFILE, min(set(range(len(held) + 1)) - held))


def with_descriptors(most):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class Counted:
    """A job of each kind, named after it, that leaves its run's id wherever it acts."""

    def __init__(self, pacer, server, *lines):
        self.pacer = pacer
        self.server = server
        pacer.sql("CREATE TABLE done (run)")
        pacer.add_job("sql", "SQL=INSERT INTO done VALUES (:run_id)", *lines)
        pacer.add_job("command", "Command=echo $PACER_RUN_ID >> done", *lines)
        pacer.add_job("url", f"URL={server.url}/hook", *lines)

    def effects(self, job):
        if job == "sql":
            return sorted(run for (run,) in self.pacer.sql("SELECT run FROM done"))
        if job == "url":
            return sorted(json.loads(request.body)["run"] for request in self.server.requests)
        path = self.pacer.folder / "done"
        return sorted(map(int, path.read_text().split())) if path.exists() else []

    def await_end(self):
        waiting = """SELECT 1 FROM pacer_view_inbox WHERE state = 'waiting'
            UNION ALL SELECT 1 FROM pacer_view_runs WHERE state IN ('queued', 'running')"""
        until(lambda: not self.pacer.sql(waiting), "the tasks to end")

    def assert_each_ran_once(self, job, count):
        self.await_end()
        tasks = self.pacer.sql("SELECT id, state FROM pacer_view_tasks WHERE job = ?", job)
        assert [state for _, state in tasks] == ["succeeded"] * count
        assert self.effects(job) == sorted(id for id, _ in tasks)
