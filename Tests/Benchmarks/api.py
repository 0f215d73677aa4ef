"""Loads the API with wrk, alone and during a storm of resets."""

import contextlib
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from measuring import judge, show
from stores import MILLION, STORM, STORM_MS, with_history

# isort: split
from api_client import Site

MEMBER = "/v1/members/layla"
UNITS = {"us": 1e-3, "ms": 1, "s": 1e3}


def start_load(site, token, path, connections, seconds, script=None):
    command = ["wrk", "--latency", "-t1", f"-c{connections}", f"-d{seconds}s"]
    command += ["-H", f"Authorization: Bearer {token}", *(["-s", script] if script else [])]
    return subprocess.Popen([*command, site.anyone.url + path], stdout=subprocess.PIPE, text=True)


def result(load):
    report = load.communicate()[0]
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    rate = float(re.search(r"Requests/sec:\s+(\S+)", report)[1])
    amount, unit = re.search(r"99%\s+([\d.]+)(\w+)", report).groups()
    return rate, float(amount) * UNITS[unit]


@contextlib.contextmanager
def large_site():
    with with_history(MILLION) as pacer:
        site = Site(pacer)
        site.join("layla", tier="smart_premium")
        yield site


def without_a_storm():
    with large_site() as site:
        session = site.sign_in("layla").token
        rate, _ = result(start_load(site, session, "/v1/members/me/quota", 16, 5))
        judge("quota reads with a session", rate, "/s", at_least=10_000)
        rate, _ = result(start_load(site, site.service.token, MEMBER, 16, 5))
        show("reads of a whole member", rate, "/s")


def in_a_storm(site, storm):
    pacer, key = site.pacer, site.service.token
    script = pacer.write("use.lua", 'wrk.method = "POST"; wrk.body = \'{"kind": "message"}\'')
    reads = start_load(site, key, f"{MEMBER}/quota", 4, 4)
    writes = start_load(site, key, f"{MEMBER}/usage", 2, 4, script)
    judge(f"reads in {storm}, p99", result(reads)[1], "ms", below=25)
    judge(f"writes in {storm}, p99", result(writes)[1], "ms", below=25)
    waiting = pacer.value("SELECT count(*) FROM pacer_quotas WHERE ends_at = ?", STORM_MS)
    assert 0 < waiting < MILLION, "the storm did not last for the whole measurement"


def main():
    without_a_storm()
    with large_site() as site, ThreadPoolExecutor() as pool:
        # The answer would come at the storm's end, and the daemon is killed before that.
        pool.submit(site.travel, STORM, jump=True)
        in_a_storm(site, "a storm")
        site.daemon.kill()
    with large_site() as site:
        # Another process moves the clock, so the daemon leaves gaps for more of its writes.
        site.pacer.move_clock(STORM)
        in_a_storm(site, "a storm on a shared store")
