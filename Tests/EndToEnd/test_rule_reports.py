"""What `check` and `explain` say of a rule file, and `uninstall`."""

import contextlib
import sqlite3

import pytest
from shop import CARTS

DUE = "Due=updated_at + 2h"
NOON = "2027-01-10T12:00:00Z"


def test_check_says_the_rule_in_words_and_how_it_reads_the_rows(shop):
    pacer = shop.pacer
    values = ["2027-01-10 12:00:00", 1799582400, "2027-01-01", "2027-01-02", "soon", None]
    for key, value in enumerate(values):
        shop.add(key, value, user_id="omar")
    shop.add(9, "2027-01-01", state="paid")
    shop.rule(DUE, "Where=state = 'open'", "Member=user_id", "Message=cart")
    before = pacer.dump()
    text = pacer("check").stdout
    assert "2 hours after carts.updated_at, if state = 'open', it sends the message cart" in text
    assert "2 rows armed, 0 due now. Backfill=yes would fire 2 now." in text
    assert "cart: 1 row cannot be read" in text
    [rule] = pacer.json("check")["rules"]
    read = [sample["read_as"] for sample in rule["samples"]]
    assert read[:4] == [NOON, NOON, "2027-01-01 in Africa/Cairo", None]
    assert pacer.dump() == before
    shop.rule(DUE, "Where=state = 'open'", "Backfill=yes")
    pacer("tick", status=1)
    assert len(shop.fired()) == 2


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["Table=cart", DUE], ":2: Table: unknown table 'cart'. Did you mean 'carts'?"),
        (["Tabel=carts", DUE], ":2: unknown key 'Tabel'. Did you mean 'Table'?"),
        ([DUE, "SQL=SELECT 1"], ":2: Due belongs to a rule"),
        (["Table=carts"], ":2: the rule has no time"),
        (["Table=pacer_members", DUE], ":2: Table: a rule cannot follow"),
        (["Table=fired", "Due=due_at"], ":2: Table: 'fired' has no primary key"),
        (["Table=carts", "Due=updated + 2h"], ":3: Due: unknown column of carts 'updated'"),
        (["Table=carts", "Due=updated_at 2h"], ":3: Due: 'updated_at 2h' is not a column and"),
        (["Table=carts", DUE, "Key=rowid"], ":4: Key: VACUUM may renumber"),
        (["Table=carts", DUE, "Key=zone"], ":4: Key: 'zone' is not unique"),
        (["Table=carts", DUE, "Member=user"], ":4: Member: unknown column"),
        (["Table=carts", DUE, "Zone=tz"], ":4: Zone: unknown column"),
        (["Table=carts", DUE, "Where=stat = 1"], ":4: Where: no such column: stat"),
        (["Table=carts", DUE, "Where=id = :key"], ":4: Where: unknown parameter ':key'"),
        (["Table=carts", DUE, "SQL=DELETE FROM cart"], ":4: SQL: no such table: cart"),
        (["Table=carts", DUE, "SQL=BEGIN; COMMIT"], ":4: SQL: the SQL is already one"),
        (["Table=carts", DUE, "Retries=3"], ":4: Retries: it is for the task"),
        (["Table=carts", DUE, "Zone=Asia/Riyadh"], ":4: Zone: it names a column"),
        (["Table=carts", DUE, "Every=0d"], ":4: Every: '0d' is less than a second"),
        (["Table=carts", DUE, "Schedule=@daily"], ":3: Due: it does not go with Schedule="),
        (["Table=carts", DUE, "Event=quota.reset"], ":4: Event: Pacer writes quota.reset"),
        (["Table=carts", DUE, "Message=kart"], ":4: Message: unknown message kind 'kart'"),
        (["Table=carts", DUE, "Message=plan-refreshed"], ":4: Message: Pacer sends"),
        (["Table=carts", DUE, "Message=job-failed"], ":4: Message: Pacer sends"),
        (["Table=carts", DUE, "Message=cart"], ":4: Message: it is for nobody"),
        (
            ["Table=pacer_view_members", "Due=joined_at", "Message=cart"],
            ":4: Message: cart.message: unknown value 'id'",
        ),
        (["On=quota.reset", "Delay=2000d"], ":3: Delay: an event is kept for only 397d"),
    ],
)
def test_a_mistake_is_named_with_its_line(shop, lines, complaint):
    shop.pacer.add_job("cart", *lines)
    assert f"cart.job{complaint}" in shop.pacer("check", status=2).stderr


def test_check_warns_of_the_wrong_clock_and_of_an_unknown_event(shop):
    shop.rule("Due=renews_at", "Where=date('now') > 0", table="pacer_view_subscriptions")
    shop.pacer.add_job("late", "On=subscription.downgrade cart.due")
    warnings = shop.pacer.json("check")["warnings"]
    wanted = ["Use :now", "unknown event 'subscription.downgrade'"]
    assert [want in warning for want, warning in zip(wanted, warnings, strict=True)] == [True] * 2


def test_explain_tells_what_fired_what_comes_next_or_why_nothing_will(shop):
    pacer = shop.pacer
    shop.add(1, "2027-01-10T10:30:00Z", user_id="layla")
    shop.load(DUE, "Where=state = 'open'", "Member=user_id")
    pacer.tick("2027-01-10T13:00:00Z")
    assert shop.verdict(1)["state"] == "done"
    shop.set(1, updated_at=NOON)
    shop.add(2)
    shop.add(3, NOON, state="paid", user_id="layla")
    shop.add(4, "2027-01-01")
    states = [shop.verdict(key)["state"] for key in range(1, 6)]
    assert states == ["waiting", "no_date", "condition_false", "before_rule", "gone"]
    row = pacer("explain", "carts:1").stdout
    assert "2027-01-10T12:30:00Z  Fired at 2027-01-10T13:00:00Z." in row
    assert "Due at 2027-01-10T14:00:00Z" in row
    member = pacer.json("explain", "layla")
    assert "cart fired for carts:1. Settled 30m late." in [e["text"] for e in member["history"]]
    [coming] = [deadline for deadline in member["upcoming"] if deadline["job"] == "cart"]
    assert (coming["due_at"], coming["local"]) == ("2027-01-10T14:00:00Z", "2027-01-10 17:00")
    assert "There are rules on carts" in pacer("explain", "cart:1", status=2).stderr


def apps_own(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return [line for line in db.iterdump() if "sqlite_sequence" not in line]


def test_uninstall_leaves_the_apps_file_as_it_was(bare):
    bare.sql(CARTS)
    bare.sql("CREATE TABLE pacer_notes (text)")
    bare.sql("CREATE TRIGGER own AFTER DELETE ON carts BEGIN DELETE FROM pacer_notes; END")
    bare.sql("INSERT INTO carts (updated_at) VALUES ('2100-01-01')")
    before = apps_own(bare.db)
    bare.add_job("cart", "Table=carts", DUE)
    bare("init")
    bare("tick")
    daemon = bare.serve()
    assert "Stop it first" in bare("uninstall", "--yes", status=1).stderr
    daemon.stop()
    bare.sql("CREATE VIEW mine AS SELECT * FROM pacer_view_members")
    assert "view 'mine' uses pacer_view_members" in bare("uninstall", "--yes", status=2).stderr
    bare.sql("DROP VIEW mine")
    installed = apps_own(bare.db)
    for answer in ("no\n", ""):
        assert "nothing was removed" in bare("uninstall", input=answer, status=2).stderr
    assert "no folder" in bare("uninstall", "--yes", "--backup", "no/b.db", status=2).stderr
    assert apps_own(bare.db) == installed
    backup = bare.json("uninstall", input="yes\n")["backup"]
    assert (apps_own(bare.db), apps_own(backup)) == (before, installed)
    bare.sql("UPDATE carts SET items = 2")
    assert "not a Pacer store" in bare("status", status=2).stderr
    bare("init")
    assert bare.json("check")["rules"][0]["armed"] == 1
