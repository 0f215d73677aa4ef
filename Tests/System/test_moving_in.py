"""The same file goes to cron or systemd on one machine, and to `pacer jobs import` on its twin."""

import email
import email.policy
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import manual
from machines import DATA

# 5:45 ahead of UTC, so neither the hour nor the minute can agree by chance.
ZONE = "Asia/Kathmandu"
OUT = f"{DATA}/out"

CRONTAB = r"""
# Cron's defaults
{when} echo "$0|$SHELL|$PATH|$HOME|$LOGNAME|$(pwd)|$(umask)|$(id -un)" > out/defaults
{when} date '+\%H:\%M \%z' > out/minute
{when} cat > out/input%first line%second \% line%
{when} cat > out/unended-input%no newline
{when} cat > out/no-input
{when} (sleep 1; echo late > out/background) & # a comment
{when} echo 'a # b' "c  d" 'back\\slash' 100\% > out/words # a comment for the shell
{never} touch out/in-utc

SHELL=/bin/bash
PATH=/opt/tools:/usr/bin:/bin
GREETING = " two  words "
LITERAL=$HOME/x # and no comment
EMPTY=""
{when} echo "$0|${{BASH_VERSION:+bash}}|$PATH|$GREETING|$LITERAL|${{EMPTY-unset}}" > out/variables

MAILTO=ops@example.com
{when} echo to standard output; echo to standard error >&2
{when} touch out/silent
MAILTO=""
{when} echo to nobody; touch out/unmailed

HOME={out}
{when} echo "$HOME|$(pwd)" > {out}/home
"""
CRON_EFFECTS = {"defaults", "minute", "input", "unended-input", "no-input", "words", "variables"}
CRON_EFFECTS |= {"silent", "unmailed", "home", "background"}

TIMER = """
[Timer]
OnCalendar={when}
AccuracySec=1s
"""
SERVICE = f"""
[Service]
Type=oneshot
User=pacer
WorkingDirectory={OUT}
Environment="GREETING=two words" SHADOWED=unit
EnvironmentFile=/etc/default/report
UMask=0027
Nice=7
ExecStart=/opt/report "one argument" $GREETING ${{GREETING}} 100%% * >out "a\\x20b\\n"
"""
REPORT = """#!/bin/sh
printf '[%s]' "$@" > arguments
echo "$GREETING|$SHADOWED|$FROM_FILE|$PATH|$HOME|$USER" > variables
echo "$(pwd)|$(umask)|$(nice)|$(id -un)" > process
date '+%H:%M %z' > minute
"""


def move_to_the_zone(*machines):
    for machine in machines:
        machine(f"timedatectl set-timezone {ZONE}; install -d -o pacer -g pacer {OUT}")


def a_minute_soon():
    """The first whole minute that leaves time to set up."""
    return datetime.fromtimestamp((time.time() + 15) // 60 * 60 + 60, ZoneInfo(ZONE))


def effects(machine):
    """Each file's mode and exact contents."""
    names = machine(f"ls {OUT}").split()
    return {n: machine.attempt(f"stat -c %a {OUT}/{n}; cat {OUT}/{n}").out for n in names}


def scheduled_runs(machine):
    runs = machine.json("runs --limit 100")
    names = machine("basename -s .job /etc/pacer/jobs/*.job").split()
    return [run for run in runs if run["job"] in names and run["finished_at"]]


def unsent(machine):
    outbox = machine.json("status")["outbox"]
    return outbox["waiting"] + outbox["sending"]


def test_an_imported_crontab_has_the_effects_that_cron_gives_it(host, twin):
    move_to_the_zone(host, twin)
    twin("cp /opt/guest/sendmail /usr/sbin; systemctl restart cron")
    host.start_mail_server()
    manual.start_daemon(host)
    due = a_minute_soon()
    in_utc = due.astimezone(ZoneInfo("UTC"))
    crontab = CRONTAB.format(when=f"{due:%M %H} * * *", never=f"{in_utc:%M %H} * * *", out=OUT)
    twin("crontab -u pacer -", crontab)
    host.write("/root/crontab", crontab)
    host("sudo pacer jobs import /root/crontab --user pacer")
    host(manual.command("systemctl reload"))
    assert time.time() < due.timestamp(), "setting up took too long"

    twin.until(f"[ -s {OUT}/background ] && [ $(pgrep -cx cron) = 1 ]", "cron's jobs")
    # One line has no effect but its mail.
    host.until(lambda: len(scheduled_runs(host)) > len(CRON_EFFECTS), "the imported jobs")
    expected = effects(twin)
    assert set(expected) == CRON_EFFECTS
    assert expected["minute"].endswith(f"{due:%H:%M} +0545\n")
    assert effects(host) == expected

    (file,) = twin("ls /var/tmp/cron-mail.*").split()
    crons = email.message_from_string(twin(f"cat {file}"), policy=email.policy.default)
    assert crons.get_content() == "to standard output\nto standard error"
    host.until(lambda: host.mail() and not unsent(host), "the mail")
    (mail,) = host.mail()
    assert mail["to"] == [crons["To"]] == ["ops@example.com"]
    ours = email.message_from_string(mail["text"], policy=email.policy.default)
    assert crons.get_content() in ours.get_body(["plain"]).get_content().replace("\r\n", "\n")


def test_an_imported_timer_has_the_effects_that_systemd_gives_it(host, twin):
    move_to_the_zone(host, twin)
    manual.start_daemon(host)
    due = a_minute_soon()
    for machine in [host, twin]:
        machine.write("/etc/systemd/system/report.timer", TIMER.format(when=f"{due:%a *-*-* %R}"))
        machine.write("/etc/systemd/system/report.service", SERVICE)
        machine.write("/etc/default/report", "# A comment\nSHADOWED=file\nFROM_FILE='a  b'\n")
        machine.write("/opt/report", REPORT, mode="755")
    twin("systemctl daemon-reload; systemctl start report.timer")
    host("sudo pacer jobs import /etc/systemd/system/report.timer")
    host(manual.command("systemctl reload"))
    assert time.time() < due.timestamp(), "setting up took too long"

    twin.until(f"[ -s {OUT}/minute ]", "the timer")
    assert host.finished_run("report")["state"] == "succeeded"
    expected = effects(twin)
    assert set(expected) == {"arguments", "variables", "process", "minute"}
    assert expected["minute"].endswith(f"{due:%H:%M} +0545\n")
    assert effects(host) == expected
