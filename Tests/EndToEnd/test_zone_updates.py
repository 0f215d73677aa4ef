"""New zone data, compiled by zic into a folder of the test's own."""

import subprocess

import pytest
from harness import until

HEADER = "id,email,timezone,quota_anchor,anchor_day,gender,goal,location"


def publish(pacer, offset):
    """Test/Town is two hours ahead of UTC until 15 January 2027, and then by `offset`."""
    zones = f"Zone Test/Town 2:00 - TT 2027 Jan 15\n {offset} - TT\nZone Test/Still 5:00 - TS\n"
    pacer.env["TZDIR"] = str(pacer.folder / "zones")
    source = pacer.write("zones.zi", zones)
    subprocess.run(["/usr/sbin/zic", "-d", pacer.env["TZDIR"], source], check=True)


def member(name, zone="Test/Town", anchor="local"):
    return f"{name},{name}@example.com,{zone},{anchor},20,male,stay fit,home"


def deadlines(pacer):
    return pacer.sql(
        """SELECT datetime(ends_at / 1000, 'unixepoch'), datetime(refresh_at / 1000, 'unixepoch')
           FROM pacer_quotas JOIN pacer_plan_rhythms USING (member) ORDER BY member"""
    )


@pytest.fixture
def town(pacer):
    publish(pacer, "2:00")
    pacer("tick")
    return pacer


@pytest.mark.parametrize("offset, time", [("3:00", "21:00"), ("1:00", "23:00"), ("2:30", "21:30")])
def test_a_tick_moves_local_deadlines_and_no_others(town, offset, time):
    town.add_members(HEADER, member("a"), member("b", anchor="utc"), member("c"))
    town.add_members("id,email,timezone", "c,c@example.com,Test/Still")
    town("tick")
    publish(town, offset)
    town("tick")
    quota, plan = f"2027-01-19 {time}:00", f"2027-01-23 {time}:00"
    assert deadlines(town) == [
        (quota, plan),
        ("2027-02-01 00:00:00", plan),
        (quota, "2027-01-23 19:00:00"),
    ]
    settled = town.dump()
    town("tick")
    assert town.dump() == settled


def test_a_deadline_that_moved_later_does_not_fire_at_its_old_time(town):
    town.add_members(HEADER, member("a"))
    publish(town, "1:00")
    town.tick("2027-01-19T22:00:00Z")
    assert town.events("quota.reset") == []
    town.tick("2027-01-19T23:00:00Z")
    assert [event["due_at"] for event in town.events("quota.reset")] == ["2027-01-19T23:00:00Z"]


def test_a_deadline_that_has_passed_keeps_its_time(town):
    town.add_members(HEADER, member("a"))
    publish(town, "3:00")
    town.tick("2027-01-20T12:00:00Z")
    assert [event["due_at"] for event in town.events("quota.reset")] == ["2027-01-19T22:00:00Z"]


@pytest.mark.slow
def test_the_daemon_notices_by_itself(town):
    town.add_members(HEADER, member("a"))
    daemon = town.serve()
    publish(town, "3:00")
    daemon.await_log("local deadlines follow")
    assert deadlines(town) == [("2027-01-19 21:00:00", "2027-01-23 21:00:00")]


def test_a_daemon_without_zone_data_reloads(pacer):
    pacer.env["TZDIR"] = str(pacer.folder / "none")
    pacer.serve().reload()


def test_a_pass_that_is_killed_is_finished_by_the_next_process(town):
    town.add_members(HEADER, *(member(f"m{n}") for n in range(4000)))
    town("tick")
    publish(town, "3:00")
    tick = town.start("tick")
    until(lambda: town.sql("SELECT 1 FROM pacer_meta WHERE key = 'zone_cursor' AND value > 0"))
    tick.kill()
    assert len(set(deadlines(town))) == 2
    town("tick")
    assert set(deadlines(town)) == {("2027-01-19 21:00:00", "2027-01-23 21:00:00")}


@pytest.mark.slow
def test_the_daemon_reads_its_schedules_again(town):
    town.add_job("noon", "Schedule=0 12 20 * *", "TimeZone=Test/Town", "Command=/bin/true")
    town("tick")
    daemon = town.serve()
    publish(town, "3:00")
    daemon.await_log("the zone data has changed")
    town.move_clock("2027-01-20T09:00:00Z")
    daemon.await_log("succeeded")
    assert [run["scheduled_at"] for run in town.json("runs", "noon")] == ["2027-01-20T09:00:00Z"]
