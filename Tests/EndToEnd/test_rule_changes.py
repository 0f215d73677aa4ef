"""What becomes of a rule's deadlines when rows, the table or the rule itself change."""

import contextlib
import random
import time

import pytest
from harness import until
from shop import CARTS, NOTE

DUE = "Due=updated_at + 2h"
OPEN = "Where=state = 'open'"


def at(hour):
    return f"2027-01-10T{hour}:00:00Z"


def test_a_new_value_is_a_new_deadline_and_an_old_one_never_fires_again(shop):
    shop.load(DUE, """Where="state = 'open'" """)
    for key in range(1, 5):
        shop.add(key, at(12))
    shop.pacer("tick")
    shop.set(2, updated_at=at(13))
    shop.set(3, state="paid")
    shop.pacer.sql("DELETE FROM carts WHERE id = 4")
    shop.expect(at(14), 1)
    shop.set(1, updated_at=at(13))
    shop.expect(at(15), 1, 2)
    for change in [
        {"updated_at": "2027-01-10 12:00:00"},
        {"state": "paid"},
        {"state": "open"},
        {"updated_at": None},
        {"updated_at": at(13)},
    ]:
        shop.set(1, **change)
        shop.pacer("tick")
    shop.pacer.sql("DELETE FROM carts WHERE id = 2")
    shop.pacer("tick")
    shop.add(2, at(13))
    shop.pacer.tick(at(23))
    assert len(shop.fired()) == 3
    assert shop.pacer.json("verify")["ok"]


def test_the_triggers_never_disturb_the_apps_own_statements(shop):
    pacer = shop.pacer
    pacer.sql("CREATE TABLE codes (code TEXT COLLATE NOCASE UNIQUE, at, tag UNIQUE, spare)")
    shop.load("Due=at", "Key=code", table="codes")
    with contextlib.closing(pacer.connect()) as app:
        app.execute("PRAGMA foreign_keys = ON")
        assert app.execute("INSERT INTO codes VALUES ('a', ?, 1, 0)", [at(13)]).lastrowid == 1
        for verb in ("ABORT", "FAIL", "ROLLBACK", "IGNORE", "REPLACE"):
            assert app.execute(f"UPDATE OR {verb} codes SET spare = 1").rowcount == 1
        app.execute("INSERT INTO codes VALUES (NULL, ?, 2, 0), ('b', ?1, 3, 0)", [at(13)])
        pacer("tick")
        # This removes 'b' and fires no delete trigger.
        app.execute("REPLACE INTO codes VALUES ('c', ?, 3, 0)", [at(13)])
        app.execute("UPDATE codes SET code = 'A' WHERE code = 'a'")
        app.execute("ALTER TABLE codes DROP COLUMN spare")
    shop.expect(at(13), "A", "c")
    assert "1 row with a NULL key" in pacer("check").stdout


def test_a_condition_on_other_tables_is_judged_at_the_deadline(shop):
    pacer = shop.pacer
    pacer.sql("CREATE TABLE orders (cart)")
    pacer.sql("INSERT INTO orders VALUES (2)")
    shop.add(1, at(12))
    shop.add(2, at(12))
    shop.load(DUE, "Where=NOT EXISTS (SELECT 1 FROM orders WHERE cart = carts.id)")
    pacer.sql("UPDATE orders SET cart = 1")
    assert pacer.json("verify")["ok"]
    shop.expect(at(14), 2)
    pacer.sql("DELETE FROM orders")
    pacer.sql("ALTER TABLE carts ADD COLUMN note")
    pacer("tick")
    assert len(shop.fired()) == 1
    assert shop.verdict(1)["state"] == "condition_false"
    shop.set(1, updated_at=at(12))
    pacer("tick")
    assert shop.fired()[1:] == [(1, at(14))]


def test_editing_the_rule_moves_what_waits_and_repeats_nothing(shop):
    pacer = shop.pacer
    shop.add(1, at(11), zone=at(10))
    shop.add(2, at(12), zone=at(11))
    shop.load(DUE)
    shop.expect(at(13), 1)
    shop.load("Due=updated_at + 5h")
    shop.load("Due=zone + 5h")
    shop.expect(at(15), 1)
    shop.expect(at(16), 2)
    shop.load(DUE, "Backfill=yes", NOTE)
    pacer.tick(at(23))
    assert len(shop.fired()) == 3


def test_editing_a_repeat_does_not_repeat_todays(shop):
    shop.add(1, "2027-01-11")
    shop.load("Due=updated_at", "At=09:00", "Every=1d")
    shop.expect("2027-01-11T09:00:00Z", 1)
    shop.load("Due=updated_at", "At=18:00", "Every=1d")
    shop.expect("2027-01-12T18:00:00Z", 1)
    shop.load("Due=updated_at", "At=18:00", "Every=1w")
    shop.expect("2027-01-18T18:00:00Z", 1)
    shop.pacer.tick("2027-01-22T12:00:00Z")
    shop.load("Schedule=0 9 * * *")
    shop.expect("2027-01-23T09:00:00Z", 1)


def test_a_renamed_table_and_column_keep_their_firings_and_their_backfill(shop):
    pacer = shop.pacer
    shop.add(1, at(10))
    shop.load(DUE, "Backfill=yes")
    pacer.sql("ALTER TABLE carts RENAME COLUMN updated_at TO 'touched on'")
    pacer.sql("ALTER TABLE carts RENAME TO baskets")
    shop.load('Due="touched on"', "Backfill=yes", table="baskets")
    pacer.sql("INSERT INTO baskets (id, 'touched on') VALUES (2, '2027-01-01')")
    pacer("tick")
    assert [key for key, _ in shop.fired()] == [1, 2]


def test_a_quoted_column_that_has_gone_is_not_taken_for_text(shop):
    shop.add(1, at(12), state="paid")
    shop.load(DUE, """Where="state" != 'paid'""")
    shop.pacer.sql("ALTER TABLE carts RENAME COLUMN state TO stage")
    shop.pacer.tick(at(15))
    assert "cart.job:4: Where: no such column: state" in shop.pacer.problems()
    assert shop.fired() == []
    assert [job["state"] for job in shop.pacer.json("jobs") if job["name"] == "cart"] == [
        "set aside"
    ]


def test_a_new_key_repeats_nothing_even_with_backfill(shop):
    shop.pacer.sql("CREATE UNIQUE INDEX by_zone ON carts (zone)")
    shop.add(1, at(10), zone="a")
    shop.add(2, at(12), zone="b")
    shop.load(DUE, "Backfill=yes")
    shop.load(DUE, "Backfill=yes", "Key=zone")
    assert shop.fired() == [(1, at(12))]
    shop.expect(at(14), "b")


@pytest.mark.parametrize("how", ["removed", "disabled", "broken"])
def test_a_rule_that_is_away_keeps_what_has_fired_and_loses_nothing(shop, how):
    pacer = shop.pacer
    shop.add(1, at(10))
    shop.load(DUE)
    file = shop.rule(DUE, {"removed": "", "disabled": "Enabled=no", "broken": "Evry=1d"}[how])
    if how == "removed":
        file.unlink()
    pacer("tick", status=2 if how == "broken" else 0)
    assert shop.triggers() == (4 if how == "broken" else 0)
    shop.add(2, at(12))
    pacer.move_clock(at(20))
    shop.load(DUE)
    assert shop.fired() == [(1, at(12)), (2, at(14))]


def test_a_repeat_is_not_lost_when_an_old_deadline_is_first_to_find_the_new_value(shop):
    pacer = shop.pacer
    pacer.sql(
        """WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT 999)
        INSERT INTO carts (id) SELECT id FROM n"""
    )
    shop.add(1000, "1990-01-11")
    shop.load("Due=updated_at", "Every=1y")
    pacer.sql("DROP TRIGGER pacer_rule_1_0_update")
    shop.set(1000, updated_at="1990-01-12")
    pacer.tick("2027-01-13T00:00:00Z")
    assert shop.fired() == [(1000, "2027-01-12T00:00:00Z")]


def test_a_daemon_goes_on_after_ticks_with_other_files(shop):
    pacer = shop.pacer
    shop.rule(DUE)
    pacer.serve()
    until(shop.triggers)
    pacer.write("other/cart.job", "[Job]\nTable=carts\nDue=updated_at + 9h\n")
    pacer.write("empty/notes.txt", "")
    for key, folder in enumerate(["empty", "other"]):
        pacer("tick", "--jobs", folder)
        shop.add(key, at(12))
    pacer.move_clock(at(14))
    until(lambda: len(shop.fired()) == 2)


def test_a_rule_whose_table_or_column_has_gone_is_a_finding_and_resumes(shop):
    pacer = shop.pacer
    shop.add(1, at(10))
    shop.add(2, at(12))
    shop.load(DUE)
    pacer.sql("ALTER TABLE carts RENAME COLUMN updated_at TO touched_at")
    pacer.tick(at(15))
    assert "cart.job:3: Due: unknown column of carts 'updated_at'" in pacer.problems()
    pacer.sql("ALTER TABLE carts RENAME TO old_carts")
    assert "unknown table 'carts'" in pacer("verify", status=1).stdout
    assert "unknown table 'carts'" in pacer("run", "cart", status=2).stderr
    pacer.sql(CARTS)
    pacer.sql("INSERT INTO carts SELECT * FROM old_carts")
    pacer("tick")
    assert shop.fired() == [(1, at(12)), (2, at(14))]
    assert (pacer.problems(), shop.triggers()) == ("", 4)


def test_verify_finds_what_the_triggers_missed_and_repair_fires_nothing(shop):
    pacer = shop.pacer
    for key in (1, 2, 3, 4):
        shop.add(key, at(12))
    shop.load(DUE, OPEN)
    shop.set(4, updated_at=at(13))
    assert pacer.json("verify")["ok"]
    shop.set(1, updated_at=at(10))
    pacer.sql("DELETE FROM carts WHERE id = 2")
    shop.add(5, at(12))
    pacer.sql("DELETE FROM pacer_rule_changes")
    [finding] = pacer.json("verify", status=1)["findings"]
    assert (finding["count"], finding["mendable"]) == (4, True)
    assert "carts:1, carts:4, carts:5, carts:2" in finding["problem"]
    assert pacer.json("verify", "--repair") == {"ok": True, "repaired": 4, "findings": []}
    assert shop.fired() == []
    pacer.tick(at(20))
    assert [key for key, _ in shop.fired()] == [1, 3, 5, 4]


def test_pause_holds_the_deadlines_and_a_run_by_hand_can_take_one_members(shop):
    pacer = shop.pacer
    shop.add(1, at(12), user_id="layla")
    shop.add(2, at(12), user_id="omar")
    shop.load(DUE, "Member=user_id")
    pacer("pause", "cart")
    pacer.tick(at(15))
    assert shop.fired() == []
    pacer("run", "cart", "--member", "omar")
    assert shop.fired() == [(2, at(14))]
    pacer("resume", "cart")
    pacer("tick")
    runs = [(run["trigger"], run["items"]) for run in pacer.json("runs", "cart")]
    assert runs == [("deadline", 1), ("manual", 1)]


@pytest.mark.slow
def test_rival_ticks_killed_at_random_fire_each_of_100_000_rows_once(shop):
    pacer, dice, rows = shop.pacer, random.Random(14), 100_000
    pacer.sql(
        """WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n LIMIT ?)
        INSERT INTO carts (id, updated_at, items) SELECT id, ?, 0 FROM n""",
        *(rows, at(10)),
    )
    shop.rule(DUE, "SQL=UPDATE carts SET items = items + 1 WHERE id = :key")

    def done():
        return pacer.value("SELECT coalesce(sum(items), 0) FROM carts")

    rivals, kills = [pacer.start("tick") for _ in range(3)], 0
    while (before := done()) < rows:
        until(lambda: done() > before)  # noqa: B023
        time.sleep(dice.uniform(0, 0.1))
        victim = rivals.pop(dice.randrange(3))
        kills += victim.popen.poll() is None
        victim.kill()
        rivals.append(pacer.start("tick"))
    pacer("tick")
    assert kills >= 5
    assert pacer.sql("SELECT items, count(*) FROM carts GROUP BY 1") == [(1, rows)]
    events = "SELECT count(*), count(DISTINCT data) FROM pacer_events WHERE type = 'cart.due'"
    assert pacer.sql(events) == [(rows, rows)]
    assert pacer.value("SELECT sum(items) FROM pacer_runs WHERE job = 'cart'") == rows
