"""Loads the API with wrk, alone and during a storm of resets."""

import re
import subprocess

from measuring import judge, show
from stores import MILLION, STORM, STORM_MS, with_history

# isort: split
from api_client import Site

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


def main():
    with with_history(MILLION) as pacer:
        site = Site(pacer)
        site.join("layla", tier="smart_premium")
        key, member = site.service.token, "/v1/members/layla"
        session = site.sign_in("layla").token
        rate, _ = result(start_load(site, session, "/v1/members/me/quota", 16, 5))
        judge("quota reads with a session", rate, "/s", at_least=10_000)
        show("reads of a whole member", result(start_load(site, key, member, 16, 5))[0], "/s")

        script = pacer.write("use.lua", 'wrk.method = "POST"; wrk.body = \'{"kind": "message"}\'')
        pacer.move_clock(STORM)
        reads = start_load(site, key, f"{member}/quota", 4, 4)
        writes = start_load(site, key, f"{member}/usage", 2, 4, script)
        judge("reads in a storm, p99", result(reads)[1], "ms", below=25)
        judge("writes in a storm, p99", result(writes)[1], "ms", below=25)
        waiting = pacer.value("SELECT count(*) FROM pacer_quotas WHERE ends_at = ?", STORM_MS)
        assert 0 < waiting < MILLION, "the storm did not last for the whole measurement"
