"""Rule files on the tables of real Django and SQLAlchemy apps."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE, until
from shop import expect, fired

pytestmark = pytest.mark.slow

TRIGGERS = "SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'carts'"


def at(hour):
    return f"2027-01-10T{hour}:00:00Z"


@pytest.fixture(params=["django", "sqlalchemy"])
def app(request, pacer):
    script = Path(__file__).parent / f"orm_apps/{request.param}_shop.py"

    def run(*steps):
        subprocess.run([sys.executable, script, pacer.db, *steps], check=True, timeout=PATIENCE)

    run("create")
    pacer.add_job("cart", "Table=carts", "Due=updated_at + 2h", "Where=state = 'open'")
    pacer.add_job("end", "Table=carts", "Due=ends_on", "TimeZone=Africa/Cairo")
    pacer("tick")
    return run


def test_insert_edit_delete_and_bulk_update_move_the_deadlines(pacer, app):
    app(*(f"insert {key} 12" for key in range(1, 6)))
    pacer("tick")
    app("edit 2 13", "delete 3", "postpone 4 3")
    expect(pacer, "cart", at(14), 1)
    expect(pacer, "cart", at(15), 2)
    expect(pacer, "cart", at(17), 4, 5)
    expect(pacer, "end", "2027-01-11T22:00:00Z", 1, 2, 4, 5)
    assert pacer.json("verify")["ok"]


def test_a_migration_that_rebuilds_the_table_loses_none_and_repeats_none(pacer, app):
    app("insert 1 11", "insert 2 12", "insert 3 12", "insert 4 12")
    expect(pacer, "cart", at(13), 1)
    app("insert 5 12", "rebuild", "insert 6 12", "edit 3 13", "delete 4", "insert 7 11")
    assert pacer.value(TRIGGERS) == 0
    assert "triggers are gone" in pacer("verify", status=1).stdout
    pacer("tick")
    assert fired(pacer, "cart") == [(1, at(13)), (7, at(13))]
    app("insert 8 13")
    expect(pacer, "cart", at(14), 2, 5, 6)
    expect(pacer, "cart", at(15), 3, 8)
    assert pacer.json("verify")["ok"]


def test_a_migration_under_a_running_daemon(pacer, app):
    pacer.serve()
    app("insert 1 10", "rebuild", "insert 2 10", "insert 3 13", "delete 3")
    until(lambda: len(fired(pacer, "cart")) == 2)
    pacer.tick(at(20))
    assert sorted(fired(pacer, "cart")) == [(1, at(12)), (2, at(12))]
