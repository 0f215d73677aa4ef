"""huey and APScheduler, each keeping its jobs in SQLite with synchronous=FULL."""

import contextlib
import datetime
import logging
import threading
import time

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler
from huey import SqliteHuey
from sqlalchemy import create_engine, event

_work = None


def perform(argument):
    """APScheduler stores a job by its function's name, so that must be a module's own."""
    _work(argument)


def _moment(seconds):
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC)


class Peer:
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
        engine = create_engine(f"sqlite:///{self.path}")
        pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
        event.listen(engine, "connect", lambda db, _: db.executescript(pragmas))
        self.scheduler = BackgroundScheduler(
            jobstores={"default": SQLAlchemyJobStore(engine=engine)},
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


def drain(kind, path, threads, work, arguments):
    """The seconds that a peer takes over jobs that are already queued and due."""
    done = threading.Semaphore(0)
    peer = kind(path, threads, lambda argument: (work(argument), done.release()))
    for argument in arguments:
        peer.add(argument)
    began = time.perf_counter()
    with peer.running():
        assert all(done.acquire(timeout=60) for _ in arguments)
        return time.perf_counter() - began
