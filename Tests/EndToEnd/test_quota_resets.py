import csv
import random
from datetime import datetime, timedelta

import pytest
from harness import ROOT, until

FEBRUARY = "2027-02-01T00:00:00Z"


def anchor_vectors():
    lines = (ROOT / "Tests/PacerTimeTests/Vectors/quota-anchors.tsv").read_text().splitlines()
    rows = csv.DictReader((x for x in lines if not x.startswith("#")), delimiter="\t")
    # The Swift tests have them all, without the binary.
    return [pytest.param(r, marks=[pytest.mark.slow] * bool(n % 6)) for n, r in enumerate(rows)]


def second_before(instant):
    return (
        datetime.fromisoformat(instant.replace("Z", "+00:00")) - timedelta(seconds=1)
    ).isoformat()


@pytest.mark.parametrize("vector", anchor_vectors(), ids=lambda v: f"{v['zone']}-{v['anchor_day']}")
def test_each_anchor_resets_at_its_deadline_and_only_once(bare, vector):
    bare("init", "--sandbox", "--now", vector["after"])
    bare.add_members(
        "id,email,timezone,quota_anchor,anchor_day",
        f"a,a@example.com,{vector['zone']},local,{vector['anchor_day']}",
    )
    expected = vector["next"].split(",")
    for done, deadline in enumerate(expected):
        bare.tick(second_before(deadline))
        assert len(bare.events("quota.reset")) == done
        bare.tick(deadline)
        bare.tick(deadline)
    resets = bare.events("quota.reset")
    assert [(e["member"], e["due_at"], e["at"]) for e in resets] == [("a", t, t) for t in expected]


def test_an_idle_tick_writes_nothing(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer.tick(FEBRUARY)
    watcher = pacer.connect()
    before = watcher.execute("PRAGMA data_version").fetchone()
    assert "Nothing was due" in pacer("tick").stdout
    assert watcher.execute("PRAGMA data_version").fetchone() == before


def test_run_settles_only_what_is_due_for_the_member_named(pacer):
    pacer.add_members("id,email", "a,a@example.com", "b,b@example.com")
    pacer("run", "quota-reset")
    assert pacer.events("quota.reset") == []
    pacer("run", "quota-reset", "--member", "B@example.com", "--now", FEBRUARY)
    assert [event["member"] for event in pacer.events("quota.reset")] == ["b"]
    [run] = pacer.json("runs", "quota-reset")
    assert (run["trigger"], run["items"]) == ("manual", 1)


def test_the_daemon_wakes_when_the_clock_moves_and_exits_cleanly(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    daemon = pacer.serve()
    follower = pacer.start("events", "--follow", "--json", "--type", "quota.reset")
    assert pacer.json("status")["daemon"]["pid"] == daemon.popen.pid
    pacer.move_clock(FEBRUARY)
    assert FEBRUARY in follower.popen.stdout.readline()
    assert daemon.stop() == 0
    assert pacer.json("status")["daemon"]["running"] is False


def test_ticks_and_a_daemon_killed_at_random_give_each_member_one_reset(pacer):
    members = 30_000
    pacer.add_members("id,email", *(f"m{n},m{n}@example.com" for n in range(members)))
    watcher = pacer.connect()
    chance = random.Random(1)
    kills_mid_storm = 0

    def resets():
        return watcher.execute("SELECT count(*) FROM pacer_events").fetchone()[0]

    for month in range(2, 6):
        goal = resets() + members
        pacer.move_clock(f"2027-{month:02}-01T00:00:00Z")
        while (done := resets()) < goal:
            rivals = [pacer.start("tick"), pacer.start("tick"), pacer.start("serve")]
            chance.shuffle(rivals)
            for rival in rivals:
                done = min(goal, done + chance.randrange(1, members // 12))
                until(lambda done=done: resets() >= done, "more resets")
                rival.kill()
                kills_mid_storm += resets() < goal
    pacer("tick")

    assert kills_mid_storm > 0
    assert pacer.sql(
        """SELECT count(*), min(n), max(n) FROM (SELECT count(*) n FROM pacer_events
           WHERE type = 'quota.reset' GROUP BY member, due_at)"""
    ) == [(4 * members, 1, 1)]
    assert pacer.value("SELECT sum(items) FROM pacer_runs WHERE job = 'quota-reset'") == 4 * members
    assert pacer.value("PRAGMA integrity_check") == "ok"
