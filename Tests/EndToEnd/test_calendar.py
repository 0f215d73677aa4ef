"""systemd's calendar syntax, and the other ways to write a schedule."""

import os
import random
import re
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness import BINARY, START

WEEKDAYS = ["Mon", "Tuesday", "wed", "Thu", "Fri", "SAT", "Sun"]
SHORTHANDS = "minutely hourly daily weekly monthly quarterly semiannually yearly annually".split()
ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"]
# Some lie just before a change of the clocks in one of the zones.
STARTS = ["2027-03-27 20:00", "2027-10-30 22:10", "2027-11-07 04:00", "2028-02-27 00:00"]
COUNT = 8
GAVE_UP = object()


def component(dice, low, high):
    def item():
        # Now and then a number is out of range, or a range runs backwards.
        first, last = sorted(dice.randint(low, high + (dice.random() < 0.1)) for _ in range(2))
        first, last = (last, first) if dice.random() < 0.02 else (first, last)
        step = dice.randint(1, max(2, (high - low) // 3))
        steps = [f"{first}/{step}", f"{first}..{min(last, high)}/{step}"]
        # systemd refuses 5..5 for seconds, though not for minutes.
        plain = f"{first}..{last + (first == last)}"
        return dice.choice([f"{first}", f"{first:02}", plain, *steps])

    return (
        "*" if dice.random() < 0.4 else ",".join(item() for _ in range(dice.choice([1, 1, 2, 3])))
    )


def calendar_line(dice):
    if dice.random() < 0.05:
        return dice.choice(SHORTHANDS)
    first, last = sorted(dice.sample(range(7), 2))
    names = [WEEKDAYS[first], WEEKDAYS[last]]
    day = "~" + component(dice, 1, 20) if dice.random() < 0.2 else "-" + component(dice, 1, 31)
    year = dice.choice(["", "*-", component(dice, 2027, 2040) + "-"])
    time = [component(dice, 0, most) for most in [23, 59, 59][: dice.choice([2, 2, 3])]]
    parts = [
        dice.choice([names[0], ",".join(names), "..".join(names)]) * (dice.random() < 0.3),
        (year + component(dice, 1, 12) + day) * (dice.random() < 0.6),
        ":".join(time) * (dice.random() < 0.9),
    ]
    return " ".join(filter(None, parts)) or "daily"


def by_systemd(line, start, count=COUNT):
    words = ["calendar", f"--base-time={start} UTC", f"--iterations={count}", "--", line]
    env = os.environ | {"TZ": "UTC", "LC_ALL": "C"}
    done = subprocess.run(["systemd-analyze", *words], capture_output=True, text=True, env=env)
    # systemd 252 goes round in circles on a few lines that it has accepted.
    if "deadlock avoided" in done.stderr:
        return GAVE_UP
    found = re.findall(r"(?:Next elapse|Iter\. #\d+): \w+ (\S+) (\S+)", done.stdout)
    return None if done.returncode else [f"{date}T{time}Z" for date, time in found]


def by_pacer(line, start):
    words = ["next", line, "--after", f"{start}Z", "--count", str(COUNT)]
    done = subprocess.run([BINARY, *words], capture_output=True, text=True)
    assert done.returncode in (0, 2), done.stderr
    return [] if "never runs" in done.stderr else None if done.returncode else done.stdout.split()


def is_in_a_change(text, zone):
    """In a repeated hour's second pass, or at the end of a skipped one."""
    time = datetime.fromisoformat(text).astimezone(UTC)
    before, now = ((time - timedelta(seconds=n)).astimezone(zone) for n in (1, 0))
    return now.fold == 1 or before.utcoffset() < now.utcoffset()


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2))])
def test_calendar_lines_agree_with_systemd(seed):
    dice, compared, differences = random.Random(seed), 0, []
    lines = 2000 if seed else 100
    for _ in range(lines):
        zone, start = dice.choice(ZONES), dice.choice(STARTS)
        line = f"{calendar_line(dice)} {zone}"
        ours, theirs = by_pacer(line, start), by_systemd(line, start)
        if theirs is GAVE_UP:
            continue
        if ours and theirs:
            end = min(ours[-1], theirs[-1]) if len(ours) == len(theirs) else "9"
            ours, theirs = (
                [time for time in times if time <= end and not is_in_a_change(time, ZoneInfo(zone))]
                for times in (ours, theirs)
            )
            compared += 1
        if ours != theirs:
            differences.append((line, start, ours, theirs))
    assert differences == []
    assert lines / 2 < compared < lines


def test_a_change_of_the_clocks_is_where_a_timer_differs():
    skipped = ("02:30 Europe/Berlin", "2027-03-27 12:00")
    assert by_pacer(*skipped)[:2] == ["2027-03-28T01:00:00Z", by_systemd(*skipped)[0]]
    repeated = ("*:30 Europe/Berlin", "2027-10-30 23:40")
    assert set(by_pacer(*repeated)) - set(by_systemd(*repeated)) == {"2027-10-31T01:30:00Z"}


@pytest.mark.parametrize(
    "schedule, times",
    [
        ("0/20 * * * *", ["10T12:20", "10T12:40"]),
        ("0 6 ? * MON", ["11T06:00", "18T06:00"]),
        ("CRON_TZ=Asia/Riyadh 0 9 * * *", ["11T06:00", "12T06:00"]),
        ("0 9 * * *; Mon *-*-* 9,10:00", ["11T09:00", "11T10:00"]),
    ],
)
def test_other_crons_spellings_are_read(bare, schedule, times):
    found = bare.json("next", schedule, "--after", START, "--count", 2)
    assert found == [f"2027-01-{time}:00Z" for time in times]


def test_local_is_the_machines_zone_whatever_a_tick_has_in_tz(pacer):
    pacer.add_job("report", "Schedule=09:00", "TimeZone=local", "SQL=SELECT 1")
    due = pacer.json("next", "09:00", "--zone", "local", "--after", START)[0]
    assert subprocess.check_output(["date", "-d", due, "+%R"], env={}) == b"09:00\n"
    pacer("tick")
    pacer("tick", env=pacer.env | {"TZ": "Pacific/Chatham"})
    pacer.tick((datetime.fromisoformat(due) + timedelta(minutes=1)).isoformat())
    assert [run["scheduled_at"] for run in pacer.json("runs", "report")] == [due]


def test_a_job_with_several_schedules_runs_once_at_each_time_and_through_an_edit(pacer):
    times = ["Schedule=0 13,14 * * *", "Schedule=*-*-* 14,15:00"]
    pacer.add_job("both", *times, "Missed=all", "SQL=SELECT 1")
    pacer.tick(START)
    pacer.tick("2027-01-10T14:00:00Z")
    pacer.add_job("both", times[1], "Missed=all", "SQL=SELECT 1")
    pacer.tick("2027-01-10T16:00:00Z")
    runs = pacer.json("runs", "both")
    assert [run["scheduled_at"][11:13] for run in runs] == ["15", "14", "13"]


def test_reboot_runs_once_for_each_boot_but_not_when_the_job_is_new(pacer):
    pacer.add_job("warm", "Schedule=@reboot", "Command=echo up >> boots")
    pacer.tick(START)
    assert pacer.json("runs", "warm") == []
    pacer.sql("UPDATE pacer_jobs SET boot_id = 'the one before'")
    pacer("pause", "warm")
    pacer.tick("2027-01-10T12:01:00Z")
    pacer("resume", "warm")
    for minute in (2, 3):
        pacer.tick(f"2027-01-10T12:0{minute}:00Z")
    assert (pacer.folder / "boots").read_text() == "up\n"
