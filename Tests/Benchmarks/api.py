"""Loads the API with wrk, alone and during a storm of resets. Fails on a miss."""

import re
import subprocess

from measuring import member_list, sandbox

# isort: split
from api_client import Site

MEMBERS = 400_000
UNITS = {"us": 1e-3, "ms": 1, "s": 1e3}


def start_load(site, token, path, connections, seconds, script=None):
    command = ["wrk", "--latency", "-t1", f"-c{connections}", f"-d{seconds}s"]
    command += ["-H", f"Authorization: Bearer {token}", *(["-s", script] if script else [])]
    return subprocess.Popen([*command, site.anyone.url + path], stdout=subprocess.PIPE, text=True)


def result(name, load):
    report = load.communicate()[0]
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    rate = float(re.search(r"Requests/sec:\s+(\S+)", report)[1])
    amount, unit = re.search(r"99%\s+([\d.]+)(\w+)", report).groups()
    p99 = float(amount) * UNITS[unit]
    print(f"{name}: {rate:,.0f}/s, p99 {p99:.1f} ms")
    return rate, p99


with sandbox() as pacer:
    pacer("members", "import", member_list(pacer, MEMBERS), timeout=None)
    site = Site(pacer)
    site.join("layla", tier="smart_premium")
    key, member = site.service.token, "/v1/members/layla"
    session = site.sign_in("layla").token
    rate, _ = result("quota reads", start_load(site, session, "/v1/members/me/quota", 16, 5))
    result("whole-member reads", start_load(site, key, member, 16, 5))

    script = pacer.write("use.lua", 'wrk.method = "POST"; wrk.body = \'{"kind": "message"}\'')
    pacer.move_clock("2027-02-01T00:00:00Z")
    reads = start_load(site, key, f"{member}/quota", 4, 4)
    writes = start_load(site, key, f"{member}/usage", 2, 4, script)
    waits = [result("reads in a storm", reads)[1], result("writes in a storm", writes)[1]]
    waiting = pacer.value("SELECT count(*) FROM pacer_quotas WHERE ends_at = 1801440000000")
    assert 0 < waiting < MEMBERS, "the storm did not last for the whole measurement"

if rate < 10_000 or max(waits) >= 25:
    raise SystemExit("a target was missed: 10,000 reads/s, and p99 under 25 ms in a storm")
