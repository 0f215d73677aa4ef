import json
import re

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
