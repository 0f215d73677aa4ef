import json
import re

import pytest
from harness import ROOT, START


def test_schedules_are_shown_in_words_with_their_next_times(bare):
    schedule = ["Schedule=30 2 * * *", "TimeZone=Africa/Cairo", "Command=/bin/true"]
    bare.add_job("export", *schedule)
    bare.add_job("retired", *schedule, "Enabled=no")
    jobs = {job["name"]: job for job in bare.json("check", "--now", START)["jobs"]}
    assert jobs["export"]["next"] == [f"2027-01-{day}T00:30:00Z" for day in (11, 12, 13)]
    assert jobs["retired"]["next"] is None
    shown = bare("check", "--now", START).stdout
    assert re.search(r"export .*02:30.*Africa/Cairo.* 2027-01-11T00:30:00Z", shown)
    assert [path.name for path in bare.folder.iterdir()] == ["jobs"]


def test_every_bad_setting_and_file_is_reported(bare):
    bare.configure("[Accounts]\nLockAfter=many\nLockFor=15m\nLokFor=1h\n")
    bare.env["PACER_LOG_LEVEL"] = "loud"
    bare.add_job("outbox", "Enabled=perhaps")
    bare.add_job("quota-reset", "Description=Fine")
    bare.add_job("token-cleanup", "no equals sign")
    for name in ["welcome.message", "mine.plan", "export.job.txt"]:
        bare.write(f"jobs/{name}", "nonsense\n")
    places = ["pacer.conf:2", "pacer.conf:4", "PACER_LOG_LEVEL", "outbox.job:2"]
    places += ["token-cleanup.job:2", "welcome.message", "mine.plan", "export.job.txt"]
    report = json.loads(bare("check", "--json", status=2).stdout)
    assert (report["ok"], len(report["problems"])) == (False, len(places))
    told = bare("check", status=2).stderr
    assert [place for place in places if place not in told] == []


def test_unreadable_settings_do_not_hide_a_bad_job_file(bare):
    bare.configure("LockFor=15m\n")
    bare.add_job("outbox", "Enabled=perhaps")
    assert re.search(r"2 problems:\n.*conf:1.*\n.*job:2", bare("check", status=2).stderr)


def test_a_missing_file_or_folder_is_a_problem(bare):
    told = bare("check", "--config", "typo.conf", "--jobs", "typo-jobs", status=2).stderr
    assert "typo.conf" in told
    assert "typo-jobs" in told


def test_every_setting_is_documented(bare):
    page = (ROOT / "docs/configuration.md").read_text()
    tables = {}
    for heading, table in re.findall(r"(?ms)^#+ (`?\[[^\n]+)(.*?)(?=^## |\Z)", page):
        for name in re.findall(r"\[([^]]+)\]", heading):
            tables[name] = tables.get(name, "") + table
    known = [(each["section"], each["key"]) for each in bare.json("check")["known_settings"]]
    assert ("Email", "PasswordFile") in known
    assert [(name, key) for name, key in known if f"`{key}`" not in tables.get(name, "")] == []


def test_the_documented_defaults_and_ranges_are_those_of_the_code(bare):
    """A default in backticks is a value. One in words depends on something else."""
    rows = {}
    page = (ROOT / "docs/configuration.md").read_text()
    for heading, table in re.findall(r"(?ms)^## (\[[^\n]+)(.*?)(?=^## |\Z)", page):
        for keys, default, limits in re.findall(r"(?m)^\| (`.*?)\|(.*?)\|(.*?)\|", table):
            default = re.fullmatch(r" `(.*)` ", default)
            limits = re.findall("`(.*?)`", limits) or None
            for name in re.findall(r"\[([^]]+)\]", heading):
                for key in re.findall(r"`(\w+)`", keys):
                    rows[name.removesuffix(" NAME"), key] = (default and default[1], limits)

    subscriber = ["URL=https://example.com/", "Events=*", "Secret=whsec_" + "A" * 32]
    config = bare.write("all.conf", "\n".join(["[Subscriber x]", *subscriber]))
    words = {"true": "yes", "false": "no"}
    known = {
        (each["section"].removesuffix(" x"), each["key"]): (
            words.get(each["default"], each["default"]),
            each["range"],
        )
        for each in bare.json("check", "--config", config)["known_settings"]
    }
    assert known["Accounts", "LockFor"] == ("15m", ["1s", "90d"])
    assert rows == known


def test_only_a_mistyped_variable_draws_a_warning(bare):
    bare.add_job("outbox", "Enabled=yes")
    assert bare("check").stderr == ""
    bare.env["PACER_LOG_LEVL"] = "info"
    assert "Did you mean PACER_LOG_LEVEL?" in bare("check").stderr


def test_quotes_and_comments_are_no_part_of_a_path_or_description(bare):
    written = {"a": '"Export # 2"', "b": "Export #2  # checked", "c": "# none yet"}
    for name, description in written.items():
        bare.add_job(name, f"Description={description}", "Command=/bin/true")
    del bare.env["PACER_JOBS"]
    bare.configure("[Store]\nJobs=jobs  # our own\n")
    read = {job["name"]: job["description"] for job in bare.json("check")["jobs"]}
    assert [read[name] for name in written] == ["Export # 2", "Export #2", ""]


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        (["SQL=SELEKT"], "syntax error"),
        (["SQL=SELECT 1; DELETE FROM nope"], "no such table: nope"),
        (["SQL=DELETE FROM carts WHERE id = :paylod"], "Did you mean ':payload'?"),
        (["SQL=BEGIN; DELETE FROM carts; COMMIT"], "already one transaction"),
        (["Command=/nope --fast"], "no program /nope"),
        (["Command=no-such-program; true"], "no program no-such-program"),
        (["Command=/etc/passwd"], "cannot be run"),
        (["Command=true", "WorkingDirectory=/nope"], "no folder /nope"),
        (["Command=echo a \\", "# b \\", "c"], "job.job:3: this continues"),
        (["SQL=DELETE FROM carts; -- old \\", "SELECT 1"], "all that follows --"),
        (["SQL=DELETE FROM carts WHERE id = 'a--b'"], None),
        (["SQL=CREATE TEMP TABLE t (n); INSERT INTO t SELECT id FROM carts"], None),
        (["SQL=PRAGMA user_version = 9; DELETE FROM carts"], None),
        (["Command=cd /tmp && A=1 ./later"], None),
        (["Command=A=1 $SHELL"], None),
        (["Command=./sh -c true", "WorkingDirectory=/bin"], None),
    ],
)
def test_what_would_fail_at_run_time_is_a_warning(pacer, lines, warning):
    pacer.sql("CREATE TABLE carts AS SELECT 1 AS id")
    pacer.add_job("job", *lines)
    before = pacer.dump()
    report = pacer.json("check")
    assert report["ok"]
    assert [warning in each for each in report["warnings"]] == ([True] if warning else [])
    assert ("All is well" in pacer("check").stdout) == (warning is None)
    assert (pacer.dump(), pacer.value("PRAGMA user_version")) == (before, 0)


def test_with_no_store_files_events_and_syntax_are_still_looked_at(bare):
    bare.add_job("typo", "SQL=SELEKT")
    bare.add_job("later", "SQL=DELETE FROM carts")
    for name in ["x.jobs", "notes.md", "export.sh", "old.job.bak", "old.job~"]:
        bare.write(f"jobs/{name}", "[Job]\nCommand=true\n")
    events = "subscription.downgrade, quota.*, job.failed"
    secret = "whsec_" + "A" * 32
    bare.configure(f"[Subscriber crm]\nURL=http://127.0.0.1:1\nSecret={secret}\nEvents={events}\n")
    typo, event, name = bare.json("check")["warnings"]
    assert "typo.job" in typo and "x.jobs" in name
    assert "Did you mean 'subscription.downgraded'?" in event
