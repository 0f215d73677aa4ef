"""Imports 100,000 members, then resets all their quotas at one instant."""

from measuring import member_list, sandbox, timed

MEMBERS = 100_000

with sandbox() as pacer:
    steps = {
        "import": ["members", "import", member_list(pacer, MEMBERS)],
        "reset": ["tick", "--now", "2027-02-01T00:00:00Z"],
    }
    for name, words in steps.items():
        seconds, mebibytes = timed(pacer, *words)
        print(f"{name}: {MEMBERS / seconds:,.0f} members/s, {mebibytes:.0f} MiB")
    assert pacer.value("SELECT count(*) FROM pacer_events WHERE type = 'quota.reset'") == MEMBERS
