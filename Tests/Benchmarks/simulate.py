"""A year for 10,000 members, who all have a plan."""

from measuring import judge, show, timed
from stores import member_list, sandbox

MEMBERS = 10_000


def main():
    with sandbox() as pacer:
        timed(pacer, "members", "import", member_list(pacer, MEMBERS, plans=True))
        # Nobody does anything in a simulation, so as a rule their plans pause after 60 days.
        usual = timed(pacer, "simulate", "--for", "365d", "--json")
        pacer.env["PACER_PLANS_INACTIVE_AFTER"] = "400d"
        busy = timed(pacer, "simulate", "--for", "365d", "--json")
    assert usual.json["events"]["quota.reset"] == 12 * MEMBERS
    assert busy.json["events"]["plan.refreshed"] == 26 * MEMBERS
    judge(f"usual settings, {count(usual)}", usual.seconds, "s", below=60)
    show(f"plans that never pause, {count(busy)}", busy.seconds, "s")


def count(run):
    return f"{sum(run.json['events'].values()):,} events"
