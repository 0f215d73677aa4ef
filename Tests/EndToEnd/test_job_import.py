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
    pacer.env["TZ"] = "Asia/Riyadh"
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
        pacer.tick("2027-01-10T23:30:00Z")
    [message] = mail.messages
    assert message["To"] == "ops@example.com" and "0022 100%" in str(message.get_body(["plain"]))
    assert (
        pacer("logs", "echo").stdout == "[ it's # here ] /usr/bin:/bin bash 0022 100%\na%\n\n b\n"
    )
    assert "Description=Nightly export" in (jobs / "echo.job").read_text()
    assert "Timeout=none" in (jobs / "echo.job").read_text()


def test_a_dry_run_and_a_second_import_write_nothing(pacer, jobs):
    path = pacer.write("crontab", "0 1 * * * /bin/true\n0 1 * * * /bin/true\n")
    assert "Command=/bin/true" in pacer("jobs", "import", path, "--dry-run").stdout
    assert os.listdir(jobs) == []
    outcomes = [[each["outcome"] for each in imported(pacer, path)] for _ in range(2)]
    assert outcomes == [["written"] * 2, ["unchanged"] * 2]
    assert sorted(os.listdir(jobs)) == ["true-2.job", "true.job"]


def test_another_users_lines_stay_unless_they_are_asked_for(pacer, jobs):
    lines = "0 1 * * * pacer /bin/mine\n0 2 * * * www-data /bin/theirs\n"
    results = imported(pacer, pacer.write("app", lines), status=1)
    assert [each["job"] for each in results] == ["mine", None]
    assert "runs as www-data, so it stays with systemd" in results[1]["notes"][0]
    results = imported(pacer, pacer.write("cron.d/app", lines), "--user", "www-data")
    assert [each["outcome"] for each in results] == ["unchanged", "written"]


def test_a_word_that_is_both_a_user_and_a_program_is_asked_about(pacer, jobs):
    path = pacer.write("tab", "0 1 * * * sync /srv\n")
    assert "may be a user or a program" in pacer("jobs", "import", path, status=2).stderr
    assert "Command=sync /srv" in imported(pacer, path, "--format", "crontab")[0]["text"]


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
