"""Crontabs and timers as job files. `make test-system` compares them with the real programs."""

import json
import os
import stat

import pytest
from harness import START
from mail_server import MailServer, use

CRONTAB = r"""# m h  dom mon dow   command
SHELL=/bin/bash
MAILTO="ops@example.com, root"
GREETING = ' it's # here '
# Nightly export
30 2 * * *	cd /tmp && echo "[$GREETING] $PATH ${BASH_VERSION:+bash} $(umask) 100\%"; cat%a\%%% b
MAILTO=""
HOME=/usr
@daily pwd # where
0 3 * * * /opt/backup.sh &
0 4 * * * sudo /opt/backup.sh
*/90 * * * * too-rare
0 5 * * * echo \
* * * * * umask 007 && pacer tick --quiet
"""
TIMER = "[Timer]\nOnCalendar=hourly\nOnCalendar=\nOnCalendar=Mon 09:00\nPersistent=true\n"
SERVICE = r"""[Unit]
Description=Export
ConditionACPower=true
[Service]
Type=oneshot
User=pacer
Environment="LIST=a *" ONE=1
ExecStartPre=-/bin/false
ExecStart=/usr/bin/printf [%%s] $LIST "${LIST}" \
# a comment among the lines
  x$ONE $$ONE 'it; is' %i
ExecStartPost=pwd
TimeoutStartSec=5min
ProtectHome=yes
"""


@pytest.fixture
def jobs(pacer):
    pacer.env["PACER_JOBS"] = str(pacer.folder / "jobs")
    (pacer.folder / "jobs").mkdir()
    return pacer.folder / "jobs"


def imported(pacer, *words, **options):
    return json.loads(pacer("jobs", "import", *words, "--json", **options).stdout)


def test_a_crontab_keeps_its_zone_shell_variables_input_mail_and_umask(pacer, jobs):
    results = imported(pacer, "-", input=CRONTAB, status=1)
    assert [each["job"] for each in results] == ["echo", "pwd", "backup-2", "backup-3", *[None] * 3]
    notes = [" ".join(each["notes"]) for each in results]
    causes = ["admins", "", "waits for", "sudo", "@every 90m", "Use a script", "drives Pacer"]
    assert [cause for cause, note in zip(causes, notes, strict=True) if cause not in note] == []
    assert stat.S_IMODE((jobs / "echo.job").stat().st_mode) == 0o640
    assert pacer("run", "pwd").stdout == "/usr\n"
    with MailServer() as mail:
        use(pacer, mail)
        pacer.tick(START)
        pacer("pause", "pwd")
        pacer.tick(pacer.json("next", "02:30", "--zone", "local", "--after", START)[0])
    [message] = mail.messages
    assert message["To"] == "ops@example.com" and "0022 100%" in str(message.get_body(["plain"]))
    assert pacer("logs", "echo").stdout == "[ it's # here] /usr/bin:/bin bash 0022 100%\na%\n\n b\n"
    assert "Description=Nightly export" in (jobs / "echo.job").read_text()
    assert "Timeout=none" in (jobs / "echo.job").read_text()


def test_a_dry_run_and_a_second_import_write_nothing(pacer, jobs):
    path = pacer.write("crontab", "0 1 * * * /bin/true\n0 1 * * * /bin/true\n")
    assert "Command=/bin/true" in pacer("jobs", "import", path, "--dry-run").stdout
    assert os.listdir(jobs) == []
    outcomes = [[each["outcome"] for each in imported(pacer, path)] for _ in range(2)]
    assert outcomes == [["written"] * 2, ["unchanged"] * 2]
    assert sorted(os.listdir(jobs)) == ["true-2.job", "true.job"]


def test_a_second_import_knows_a_job_that_was_edited_and_renamed(pacer, jobs):
    imported(pacer, "-", input="0 1 * * * /bin/true >> log\n")
    edited = (jobs / "true.job").read_text().replace(" >> log", "") + "StaleAfter=26h\n"
    (jobs / "true.job").rename(jobs / "mine.job").write_text(edited)
    lines = "# Nightly\n0 1 * * * /bin/true >> log\n0 2 * * * /bin/false\n"
    first, second = imported(pacer, "-", input=lines)
    assert (first["outcome"], first["job"], second["outcome"]) == ("unchanged", "mine", "written")
    assert (jobs / "mine.job").read_text() == edited
    [moved] = imported(pacer, "-", input="0 3 * * * /bin/false\n")
    assert "false has the same command" in moved["notes"][-1]


def test_lines_that_differ_only_by_variables_are_neither_lost_nor_doubled(pacer, jobs):
    def table(*values):
        return "".join(f"DB={value}\n0 1 * * * /bin/echo $DB\n" for value in values)

    imported(pacer, "-", input=table("a"))
    [changed] = imported(pacer, "-", input=table("b"), status=1)
    assert "echo was imported from this with other variables" in changed["notes"][0]
    results = imported(pacer, "-", input=table("b", "a"))
    assert [each["outcome"] for each in results] == ["written", "unchanged"]
    assert [pacer("run", each["job"]).stdout for each in results] == ["b\n", "a\n"]


def test_what_a_line_starts_in_the_background_is_waited_for(pacer, jobs):
    lines = "@daily (sleep 0.2; echo late) & false # why\n@daily echo 'a & b' 2>&1 && true\n"
    results = imported(pacer, "-", input='MAILTO=""\nHOME=/\n' + lines)
    assert [len(each["notes"]) for each in results] == [1, 0]
    assert pacer("run", results[0]["job"], status=1).stdout == "late\n"


def test_another_users_lines_stay_unless_they_are_asked_for(pacer, jobs):
    lines = "0 1 * * * pacer /bin/mine\n0 2 * * * www-data /bin/theirs\n"
    results = imported(pacer, pacer.write("app", lines), status=1)
    assert [each["job"] for each in results] == ["mine", None]
    assert "runs as www-data, so it stays with systemd" in results[1]["notes"][0]
    results = imported(pacer, pacer.write("cron.d/app", lines), "--user", "www-data")
    assert [each["outcome"] for each in results] == ["unchanged", "written"]


@pytest.mark.parametrize("word", ["sync", "no-such-user"])
def test_a_word_that_may_be_a_user_or_a_program_is_asked_about(pacer, jobs, word):
    path = pacer.write("tab", f"0 1 * * * {word} /srv\n")
    assert "may be a user or a program" in pacer("jobs", "import", path, status=2).stderr
    assert f"Command={word} /srv" in imported(pacer, path, "--format", "crontab")[0]["text"]


def test_a_timer_runs_its_services_words_and_names_what_is_left(pacer, jobs):
    timer = pacer.write("units/export@eu.timer", TIMER)
    assert "no export@eu.service" in pacer("jobs", "import", timer, status=1).stdout
    pacer.write("units/export@.service", SERVICE)
    pacer.write("units/export@.service.d/more.conf", "[Service]\nWorkingDirectory=/usr\nNice=-5\n")
    [result] = imported(pacer, timer)
    for key in ("ConditionACPower=", "ProtectHome=", "Nice=-5"):
        assert key in " ".join(result["notes"])
    keys = ["Schedule=Mon 09:00", "Missed=once", "Timeout=5m", "UMask=022", "Journal=yes"]
    assert set(keys) <= set(result["text"].splitlines()) and "hourly" not in result["text"]
    assert pacer("run", "export-eu").stdout == "[a][*][a *][x$ONE][$ONE][it; is][eu]/usr\n"


def test_a_template_needs_an_instance_and_its_escapes_keep_their_meaning(pacer, jobs):
    template = pacer.write("units/copy@.timer", "[Timer]\nOnUnitActiveSec=1w\n")
    line = r'ExecStart=/usr/bin/printf %%s "%i\x20a\n" b'
    pacer.write("units/copy@.service", f"[Service]\nUser=pacer\n{line}\n")
    assert "Give an instance" in pacer("jobs", "import", template, status=1).stdout
    [result] = imported(pacer, template.with_name("copy@home.timer"))
    assert "Missed=once" in result["text"]
    assert pacer("run", "copy-home").stdout == "home a\nb"
