"""Runs the recipes of docs/orms.md, and what happens without them."""

import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BINARY, PATIENCE, START, code_blocks

DATABASES, MODELS, RUNNER, ENGINE, INCLUDE_NAME, REFLECTION = code_blocks("orms.md", "python")
ALEMBIC_ENV = """
from alembic import context
from sqlalchemy import Column, Integer, MetaData, Table, Text
metadata = MetaData()
Table("users", metadata, Column("id", Integer, primary_key=True), Column("email", Text))
with engine.begin() as connection:
    context.configure(connection=connection, target_metadata=metadata, include_name=include_name)
    context.run_migrations()
"""
READ_THEN_WRITE = """
from threading import Thread
def work():
    for _ in range(100):
        with transaction() as run:
            run("SELECT messages_used FROM pacer_view_quotas").fetchall()
            run("INSERT INTO pacer_inbox_usage (member, kind) VALUES ('a', 'message')")
threads = [Thread(target=work) for _ in range(3)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
with transaction() as run:
    assert run("PRAGMA wal_autocheckpoint").fetchone()[0] == 0
"""
USED = "SELECT messages_used FROM pacer_view_quotas"


@pytest.fixture
def app(bare):
    bare.db = bare.folder / "app.db"
    bare.env |= {"PACER_DB": str(bare.db), "DJANGO_SETTINGS_MODULE": "settings"}
    bare.env["PATH"] = f"{Path(BINARY).parent}:{bare.env['PATH']}"
    bare("init", "--sandbox", "--now", START)
    bare.add_members("id,email", "a,a@example.com")
    bare.write(
        "settings.py", DATABASES + "INSTALLED_APPS = ['shop']\nTEST_RUNNER = 'runner.PacerRunner'"
    )
    bare.write("shop/__init__.py", "")
    bare.write("shop/models.py", MODELS)
    return bare


def python(app, *words):
    options = {"cwd": app.folder, "env": app.env, "timeout": PATIENCE}
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, **options)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done


def autogenerate_and_upgrade(app, recipe):
    python(app, "-m", "alembic", "init", "migrations")
    app.write("migrations/env.py", ENGINE + recipe + ALEMBIC_ENV)
    python(app, "-m", "alembic", "revision", "--autogenerate")
    python(app, "-m", "alembic", "upgrade", "head")


@pytest.mark.parametrize(
    "start",
    [
        "import django; django.setup()\nfrom django import db\n"
        "@contextmanager\ndef transaction():\n"
        "    with db.transaction.atomic(): yield db.connection.cursor().execute",
        ENGINE + "@contextmanager\ndef transaction():\n"
        "    with engine.begin() as connection: yield connection.exec_driver_sql",
    ],
    ids=["django", "sqlalchemy"],
)
def test_blocks_that_read_and_then_write_are_never_locked_out(app, start):
    app.serve()
    python(app, "-c", f"from contextlib import contextmanager\n{start}{READ_THEN_WRITE}")
    app("tick")
    assert app.value(USED) == 300


def test_djangos_test_database_gets_the_schema_and_its_models_work(app):
    app.write("runner.py", RUNNER)
    app.write(
        "shop/tests.py",
        "from django.test import TestCase\nfrom .models import *\nclass Test(TestCase):\n"
        "    def test(self):\n        Usage.objects.create(member='a', kind='message')\n"
        "        assert (Usage.objects.count(), Quota.objects.count()) == (1, 0)",
    )
    assert "Ran 1 test" in python(app, "-m", "django", "test").stderr
    use = f"Usage.objects.create(member='a', kind='message', at='{START}')"
    python(app, "-m", "django", "shell", "-c", f"from shop.models import *; {use}")
    app("tick")
    assert app.value(USED) == 1


def test_sqlalchemy_inserts_into_a_reflected_inbox(app):
    use = """
from sqlalchemy import Table
usage = Table("pacer_inbox_usage", metadata, autoload_with=engine)
with engine.begin() as connection:
    connection.execute(usage.insert().values(member="a", kind="message", amount=2))
"""
    python(app, "-c", ENGINE + REFLECTION + use)
    app("tick")
    assert app.value(USED) == 2


def test_alembic_with_the_recipe_leaves_pacer_whole(app):
    autogenerate_and_upgrade(app, INCLUDE_NAME)
    assert app.sql("SELECT * FROM users") == []
    assert "Alembic manages this file" in app("doctor").stdout
    assert app.value(USED) == 0


@pytest.mark.parametrize("way", ["restore", "repair"])
@pytest.mark.slow
def test_alembic_without_it_gets_a_diagnosis_and_a_way_back(app, way):
    app("backup", "backup.db")
    autogenerate_and_upgrade(app, "include_name = None")
    app.sql("INSERT INTO users VALUES (7, 'since@example.com')")
    for command, status in [("init", 2), ("tick", 2), ("doctor", 1)]:
        done = app(command, status=status)
        assert "Pacer's tables were dropped" in done.stdout + done.stderr
    if way == "restore":
        app("restore", "backup.db", "--pacer-only")
    else:
        assert "dropped tables anew" in app("init", "--repair", "--sandbox", "--now", START).stdout
    app.configure("[Members]\nTable=users\n")
    app.tick("2027-02-01T00:00:00Z")
    members = [member["id"] for member in app.json("members", "list")]
    assert members == (["a", "7"] if way == "restore" else ["7"])
    assert app.json("doctor")["ok"] and app.json("verify")["ok"]


def test_one_dropped_table_is_found_and_made_again_with_the_rest_kept(app):
    app.sql("DROP TABLE pacer_tiers")
    assert "has lost the table pacer_tiers" in app("doctor", status=1).stdout
    assert "has lost the table pacer_tiers" in app("init", status=2).stderr
    assert "'pacer doctor' has the way back" in app("tiers", status=1).stderr
    assert app.json("init", "--repair")["tables_remade"] == ["pacer_tiers"]
    assert app.value("SELECT messages_limit FROM pacer_view_quotas") == 20


@pytest.mark.parametrize(
    "table, name, need",
    [
        ("alembic_version", "Alembic", "include_name"),
        ("django_migrations", "Django", "transaction_mode"),
        ("_prisma_migrations", "Prisma", "migrate deploy"),
        ("knex_migrations", "Knex", "afterCreate"),
        ("ar_internal_metadata", "Rails", "ignore_tables"),
    ],
)
def test_init_and_doctor_say_what_an_orm_needs(bare, table, name, need):
    bare.sql(f"CREATE TABLE {table} (id)")
    bare.db.chmod(0o660)
    for command in ("init", "doctor"):
        said = bare(command).stdout
        assert f"{name} manages this file" in said and need in said
        assert said.count("manages this file") == 1


def test_the_schema_makes_a_sandbox_like_any_other(pacer):
    script = pacer("schema", "--db", "none.db").stdout
    with contextlib.closing(sqlite3.connect(pacer.folder / "test.db")) as db:
        db.executescript(script + script)
        query = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"
        assert db.execute(query).fetchall() == pacer.sql(query)
        db.executescript("INSERT INTO pacer_inbox_members (member, email) VALUES ('a', 'a@b.org')")
        pacer("tick", "--db", "test.db", "--now", START)
        assert db.execute("SELECT messages_limit FROM pacer_view_quotas").fetchall() == [(20,)]
    assert script == pacer("schema").stdout
