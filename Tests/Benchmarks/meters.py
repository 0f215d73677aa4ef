"""A daily meter at a million members: unused, used by a tenth, and beside the monthly reset."""

from measuring import judge, show, timed
from stores import MILLION, STORM, STORM_MS, with_history

USERS = MILLION // 10
DAY_MS = 86_400_000


def used_until(pacer, end):
    pacer.sql(
        "INSERT INTO pacer_meter_periods (member, meter, starts_at, ends_at, resets_at, used)"
        " SELECT key, 'photos', ?1 - ?2, ?1, ?1, 3 FROM pacer_members WHERE key % 10 = 0",
        *(end, DAY_MS),
    )


def resets(run):
    return sum(job["items"] for job in run.json["jobs"] if job["job"] == "quota-reset")


def main():
    with with_history(MILLION) as pacer:
        plain = timed(pacer, "tick", "--now", STORM, "--json")
    with with_history(MILLION) as pacer:
        pacer("meters", "add", "photos", "--period", "day", "--limit", 10)
        used_until(pacer, STORM_MS)
        both = timed(pacer, "tick", "--now", STORM, "--json")
        unused = timed(pacer, "tick", "--now", "2027-02-02", "--json")
        used_until(pacer, STORM_MS + 2 * DAY_MS)
        daily = timed(pacer, "tick", "--now", "2027-02-03", "--json")
    assert [resets(run) for run in (plain, both, unused, daily)] == [
        MILLION,
        MILLION + USERS,
        0,
        USERS,
    ]
    show("a midnight when nobody used it", unused.seconds * 1000, "ms")
    show("a midnight when a tenth did", daily.seconds, "s")
    show("the monthly reset alone", plain.seconds, "s")
    judge("the same, with that midnight", both.seconds / plain.seconds, "x", below=1.5)
