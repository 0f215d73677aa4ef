"""huey, APScheduler and DBOS, each keeping its jobs in SQLite with synchronous=FULL."""

import contextlib
import datetime
import itertools
import logging
import threading
import time

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler
from dbos import DBOS
from huey import SqliteHuey
from measuring import show
from sqlalchemy import create_engine, event

SAMPLE = 4000
_work = None


def perform(argument):
    """APScheduler stores a job by its function's name, so that must be a module's own."""
    _work(argument)


def _moment(seconds):
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC)


def _engine(path):
    engine = create_engine(f"sqlite:///{path}", connect_args={"timeout": 60})
    pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
    event.listen(engine, "connect", lambda db, _: db.executescript(pragmas))
    return engine


class Peer:
    sample = SAMPLE

    def __init__(self, path, threads, work):
        global _work
        _work = work
        self.path, self.threads = path, threads


class Huey(Peer):
    name = "huey"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.huey = SqliteHuey(filename=str(self.path), fsync=True, results=False, timeout=60)
        self.task = self.huey.task()(perform)

    def add(self, argument, at=None):
        self.task.schedule((argument,), eta=_moment(at)) if at else self.task(argument)

    @contextlib.contextmanager
    def running(self):
        logging.getLogger("huey").setLevel(logging.ERROR)
        # Its shortest polls. The one for timers cannot be set under a second.
        consumer = self.huey.create_consumer(
            workers=self.threads, initial_delay=0.001, max_delay=0.001, periodic=False
        )
        consumer._set_signal_handlers = lambda: None
        consumer.start()
        yield
        consumer.stop(graceful=True)


class APScheduler(Peer):
    name = "APScheduler"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.scheduler = BackgroundScheduler(
            jobstores={"default": SQLAlchemyJobStore(engine=_engine(self.path))},
            executors={"default": ThreadPoolExecutor(self.threads)},
            job_defaults={"misfire_grace_time": None},
            timezone=datetime.UTC,
        )
        self.scheduler.start(paused=True)

    def add(self, argument, at=None):
        self.scheduler.add_job(perform, "date", [argument], run_date=_moment(at or time.time()))

    @contextlib.contextmanager
    def running(self):
        self.scheduler.resume()
        yield
        # It forgets a job only after starting it, and must be left to finish that.
        while self.scheduler.get_jobs():
            time.sleep(0.05)
        self.scheduler.shutdown()


class Dbos(Peer):
    name = "DBOS"
    sample = SAMPLE // 10

    def __init__(self, *arguments):
        super().__init__(*arguments)
        engine = _engine(self.path)
        # As in the engine that it would make for itself.
        event.listen(engine, "connect", lambda db, _: setattr(db, "isolation_level", "IMMEDIATE"))
        DBOS(
            config={
                "name": "peer",
                "system_database_url": str(engine.url),
                "system_database_engine": engine,
                "log_level": "ERROR",
            }
        )
        self.workflow = DBOS.workflow(name="perform")(lambda argument: perform(argument))
        DBOS.launch()
        # No queue of this name is registered yet, so nothing starts.
        self.options = {"queue_name": "work", "workflow_name": "perform"}

    def add(self, argument):
        DBOS.enqueue_workflow_with_options(self.options, argument)

    @contextlib.contextmanager
    def running(self):
        DBOS.register_queue("work", worker_concurrency=self.threads, polling_interval_sec=0.001)
        yield
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=60)


def drain(kind, path, threads, work, arguments):
    """The rate at which a peer does jobs that are already queued and due, once it has begun."""
    done = threading.Semaphore(0)
    peer = kind(path, threads, lambda argument: (work(argument), done.release()))
    for argument in arguments:
        peer.add(argument)
    with peer.running():
        assert done.acquire(timeout=60)
        began = time.perf_counter()
        assert all(done.acquire(timeout=60) for _ in arguments[1:])
        return (len(arguments) - 1) / (time.perf_counter() - began)


def fastest(folder, work, connect, threads=(1, 2, 4)):
    """The best rate of any peer with any of these numbers of threads. Each job is `work`, given
    its thread's own `connect()` and a number from 1 up that no other job gets."""
    local, numbers, rates = threading.local(), itertools.count(1), {}

    def job(number):
        local.connection = getattr(local, "connection", None) or connect()
        work(local.connection, number)

    for kind in (Huey, APScheduler, Dbos):
        for count in threads:
            sample = list(itertools.islice(numbers, kind.sample))
            rate = drain(kind, folder / f"peer-{sample[0]}.db", count, job, sample)
            rates[kind] = max(rates.get(kind, 0), rate)
        show(kind.name, rates[kind], "/s")
    return max(rates.values())
