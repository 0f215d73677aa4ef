"""A Pacer sandbox for pytest. Copy this file beside your tests, and put in conftest.py:

    pytest_plugins = ["pacer_fixture"]

A test that takes `pacer` gets a running daemon, with the store as it was at the start.
"""

import json
import os
import subprocess
import urllib.error
import urllib.request

import pytest

BINARY = os.environ.get("PACER", "pacer")
START = "2027-01-10T12:00:00Z"


class Sandbox:
    def __init__(self, database, options=()):
        self.database = database
        self._command = [BINARY, "--db", database, *options]
        self.run("init", "--sandbox", "--now", START)
        self.service_key = self.run("keys", "create", "app", "--role", "service")["key"]
        self._admin_key = self.run("keys", "create", "tests", "--role", "admin")["key"]
        serve = [*self._command, "serve", "--listen", "127.0.0.1:0"]
        self._daemon = subprocess.Popen(serve, stdout=subprocess.PIPE, text=True)
        self.url = json.loads(self._daemon.stdout.readline())["url"]

    def run(self, *words):
        """Runs a command, and returns its JSON."""
        return json.loads(subprocess.check_output([*self._command, *words, "--json"]))

    def call(self, method, path, body=None):
        """Calls the API with an admin key."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self._admin_key}"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            with urllib.request.urlopen(request) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise AssertionError(f"{method} {path}: {error.read().decode()}") from None

    def advance(self, span="0"):
        """Moves the clock, as by "2h", and returns once all that is due has been done."""
        return self.call("POST", "/v1/admin/clock", {"advance": span})["now"]

    def sent(self):
        """The messages that have gone out, oldest first."""
        self.advance()
        return self.call("GET", "/v1/admin/inbox?limit=1000")["items"]

    def stop(self):
        self._daemon.terminate()
        self._daemon.communicate()


@pytest.fixture(scope="session")
def pacer_database(tmp_path_factory):
    """Override this to give the path of a file that has your own tables."""
    return tmp_path_factory.mktemp("pacer") / "test.db"


@pytest.fixture(scope="session")
def pacer_options():
    """Override this to add your --config and --jobs."""
    return ["--config", os.devnull]


@pytest.fixture(scope="session")
def pacer_daemon(pacer_database, pacer_options):
    sandbox = Sandbox(pacer_database, pacer_options)
    try:
        sandbox.call("POST", "/v1/admin/snapshot")
        yield sandbox
    finally:
        sandbox.stop()


@pytest.fixture
def pacer(pacer_daemon):
    yield pacer_daemon
    pacer_daemon.call("POST", "/v1/admin/reset")
