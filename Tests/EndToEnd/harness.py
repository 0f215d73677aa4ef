"""Drives the real binary, each test in a folder of its own."""

import contextlib
import json
import os
import queue
import re
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from datetime import datetime
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = str((ROOT / os.environ.get("PACER", ".build/debug/pacer")).resolve())
START = "2027-01-10T12:00:00Z"
PATIENCE = 60


def until(condition, what="the condition"):
    """Waits for something that another process does, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def ms(text):
    return int(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp() * 1000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """A running pacer whose log can be awaited."""

    def __init__(self, popen):
        self.popen = popen
        self.log = []
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.popen.stderr:
            self.log.append(line)
            self._lines.put(line)
        self._lines.put(None)

    def await_log(self, text):
        while line := self._lines.get(timeout=PATIENCE):
            if text in line:
                return line
        raise AssertionError(f"it exited without logging {text!r}:\n{''.join(self.log)}")

    def address(self):
        """What a daemon on port 0 prints."""
        return json.loads(self.popen.stdout.readline())

    def wait(self):
        status = self.popen.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def peak_mebibytes(self):
        status = Path(f"/proc/{self.popen.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024

    def reload(self, expecting="reloaded"):
        self.popen.send_signal(signal.SIGHUP)
        return self.await_log(expecting)

    def stop(self):
        self.popen.terminate()
        return self.wait()

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Pacer:
    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "pacer.db"
        foreign = ("PACER", "NOTIFY_SOCKET", "WATCHDOG_", "JOURNAL_STREAM")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        # An empty file keeps out any settings installed on the machine.
        self.env = inherited | {"PACER_DB": str(self.db), "PACER_CONFIG": os.devnull}
        self.env |= {"PACER_API_LISTEN": "127.0.0.1:0"}
        self.processes = []

    def __call__(self, *words, status=0, **options):
        options = {"cwd": self.folder, "env": self.env, "timeout": PATIENCE} | options
        done = subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True, **options)
        assert done.returncode == status, f"{words}: {done.stdout}{done.stderr}"
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def start(self, *words, **options):
        options = {"cwd": self.folder, "env": self.env, "stdout": subprocess.PIPE} | options
        command = [BINARY, *map(str, words)]
        self.processes.append(
            Process(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options))
        )
        return self.processes[-1]

    def serve(self, *words, **options):
        daemon = self.start("serve", *words, **options)
        daemon.ready = daemon.await_log("ready")
        return daemon

    def tick(self, now):
        return self("tick", "--now", now)

    def move_clock(self, now):
        """Moves the fake clock and leaves the work to whoever is running."""
        self("status", "--now", now)

    def events(self, type=None, member=None):
        filters = (["--type", type] if type else []) + (["--member", member] if member else [])
        return [json.loads(line) for line in self("events", "--json", *filters).stdout.splitlines()]

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def configure(self, text):
        self.env["PACER_CONFIG"] = str(self.write("pacer.conf", text))

    def add_job(self, name, *lines):
        self.env["PACER_JOBS"] = str(self.folder / "jobs")
        return self.write(f"jobs/{name}.job", "\n".join(["[Job]", *lines, ""]))

    def add_members(self, header, *rows, options=()):
        path = self.write("members.csv", "\n".join([header, *rows, ""]))
        return self.json("members", "import", path, *options)

    def connect(self):
        """A connection made the way the app's backend should make it."""
        connection = sqlite3.connect(self.db, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        return connection

    def sql(self, statement, *values):
        with contextlib.closing(self.connect()) as connection:
            return connection.execute(statement, values).fetchall()

    def value(self, statement, *values):
        return self.sql(statement, *values)[0][0]

    def insert(self, inbox, times=1, **row):
        """Adds a row to an inbox table, as the app would."""
        marks = ", ".join("?" * len(row))
        statement = f"INSERT INTO pacer_inbox_{inbox} ({', '.join(row)}) VALUES ({marks})"
        with contextlib.closing(self.connect()) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(statement, [tuple(row.values())] * times)

    def problems(self):
        return "\n".join(self.json("status")["problems"])

    def dump(self):
        with contextlib.closing(self.connect()) as connection:
            return list(connection.iterdump())


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
