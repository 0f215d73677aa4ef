import re
import sqlite3

import pytest
from harness import START


def test_every_command_has_help_with_examples(bare):
    listed = bare("--help").stdout.split("Options for every command")[0]
    commands = re.findall(r"^  ([a-z]+(?: [a-z-]+)?)  ", listed, re.MULTILINE)
    assert {"init", "serve", "tick", "members import"} <= set(commands)
    for command in commands:
        examples = bare(*command.split(), "--help").stdout.split("Examples:")[1]
        assert f"pacer {command}" in examples
    assert re.fullmatch(r"pacer \d+\.\d+\.\d+\n", bare("--version").stdout)


@pytest.mark.parametrize(
    ("words", "suggestion"),
    [
        (["stauts"], "status"),
        (["members", "improt"], "import"),
        (["import"], "members import"),
        (["events", "--folow"], "--follow"),
        (["run", "quota-rest"], "quota-reset"),
        (["runs", "--state", "faild"], "failed"),
        (["next", "@daily", "--zone", "Africa/Ciaro"], "Africa/Cairo"),
    ],
)
def test_a_slip_gets_a_suggestion(pacer, words, suggestion):
    assert f"Did you mean '{suggestion}'?" in pacer(*words, status=2).stderr


def test_global_options_go_before_or_after_the_command(pacer):
    del pacer.env["PACER_DB"]
    before = pacer("--json", "--db", pacer.db, "status").stdout
    assert before == pacer("status", f"--db={pacer.db}", "--json").stdout
    assert START in before


def test_next_needs_no_store(bare):
    times = bare(
        "next", "0 0 * * *", "--zone", "Africa/Cairo", "--after", "2027-04-29", "--count", 2
    )
    assert times.stdout == "2027-04-29T22:00:00Z\n2027-04-30T21:00:00Z\n"
    assert list(bare.folder.iterdir()) == []


@pytest.mark.parametrize("command", ["status", "tick", "serve"])
def test_a_mistyped_path_creates_nothing(bare, command):
    assert "there is no store at typo.db" in bare(command, "--db", "typo.db", status=2).stderr
    assert list(bare.folder.iterdir()) == []


@pytest.mark.parametrize("command", ["init", "tick"])
def test_a_file_that_is_no_database_is_left_alone(bare, command):
    text = "id,email\n" * 100
    bare.db.write_text(text)
    assert f"{bare.db}: file is not a database" in bare(command, status=2).stderr
    assert (list(bare.folder.iterdir()), bare.db.read_text()) == ([bare.db], text)


def test_init_leaves_the_apps_own_tables_alone(bare):
    with sqlite3.connect(bare.db) as app:
        app.executescript("CREATE TABLE t (x); INSERT INTO t VALUES (1); PRAGMA user_version = 42")
    assert "is not a Pacer store" in bare("status", status=2).stderr
    assert "wal_autocheckpoint=0" in bare("init").stdout
    assert (bare.value("SELECT x FROM t"), bare.value("PRAGMA user_version")) == (1, 42)
    assert bare.value("PRAGMA journal_mode") == "wal"
    names = {name for (name,) in bare.sql("SELECT name FROM sqlite_schema")}
    assert {name for name in names if not name.startswith(("pacer_", "sqlite_"))} == {"t"}


def test_a_newer_format_is_refused_even_by_a_running_daemon(pacer):
    daemon = pacer.serve()
    pacer.sql("UPDATE pacer_meta SET value = 99 WHERE key = 'format'")
    daemon.await_log("store format 99")
    assert daemon.wait() == 2
    assert "Upgrade pacer" in pacer("tick", status=2).stderr


def test_only_a_sandbox_has_a_clock_and_it_only_goes_forward(pacer):
    assert "cannot go back" in pacer("tick", "--now", "2027-01-01", status=2).stderr
    pacer("init", "--db", "live.db")
    assert "live store" in pacer("tick", "--db", "live.db", "--now", START, status=2).stderr
    assert "live store" in pacer("init", "--db", "live.db", "--sandbox", status=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("jobs/outbox.job", "[Job]\nEnabeld=no\n", "Did you mean 'Enabled'?"),
        ("jobs/quota-reset.job", "[Job]\nSchedule=@daily\n", "takes no Schedule"),
        ("jobs/outbox.job", "[Job]\nEnabled\n", "="),
        ("pacer.conf", "[Quotas]\nWarningPercent=lots\n", "not a whole number"),
        ("pacer.conf", "[Members]\nTimeZone=Asia/Riyad\n", "Did you mean 'Asia/Riyadh'?"),
    ],
)
def test_a_bad_file_is_named_by_line_and_bad_settings_change_nothing(pacer, name, text, complaint):
    pacer.write("jobs/.keep", "")
    pacer.configure("")
    pacer.write(name, text)
    before = pacer.dump()
    error = pacer("tick", "--jobs", "jobs", "--now", "2027-03-01", status=2).stderr
    assert f"{name}:2" in error and complaint in error
    assert (pacer.dump() == before) == (name == "pacer.conf")


def test_a_disabled_job_does_not_sweep(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    pacer.add_job("quota-reset", "Enabled=no")
    pacer.tick("2027-02-01")
    assert pacer.events("quota.reset") == []
    [job] = [job for job in pacer.json("jobs") if job["name"] == "quota-reset"]
    assert (job["state"], bool(job["description"])) == ("disabled", True)
