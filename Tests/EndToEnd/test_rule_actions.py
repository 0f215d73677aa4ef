"""What a rule file does at a deadline, and what happens when that goes wrong."""

import json

import pytest
from harness import ms, until
from mishaps import ENDLESS
from shop import NOTE, expect
from standardwebhooks import Webhook
from web_server import WebServer

DUE = "Due=updated_at + 2h"
NOON, TWO = "2027-01-10T12:00:00Z", "2027-01-10T14:00:00Z"
# Due at 23:00 in Riyadh, so that its message waits for the morning.
EVENING, NIGHT, MORNING = "2027-01-10T18:00:00Z", "2027-01-10T20:00:00Z", "2027-01-11T05:00:00Z"
MAIL = ("Member=user_id", "Message=cart")


def mail(pacer):
    return [path.read_text() for path in (pacer.folder / "pacer.db-mail").glob("*.eml")]


def test_every_action_comes_in_the_one_commit(shop):
    pacer = shop.pacer
    pacer.sql("CREATE TABLE seen (key, member, due_at, now, row)")
    shop.add(7, "2027-01-10 12:00:00", user_id="layla", items="'); DROP TABLE carts; --")
    sql = "SQL=INSERT INTO seen VALUES (:key, :member, :due_at, :now, :row)"
    shop.load(DUE, *MAIL, sql, "Command=cat > payload.json", "Event=cart.abandoned")
    late = "2027-01-10T14:30:00Z"
    dry = pacer.json("tick", "--dry-run", "--now", late)
    assert (dry["events"]["cart.abandoned"], dry["sent"]) == (1, {"email": 1})
    assert [change["table"] for change in dry["changes"]] == ["pacer_mail_files", "seen"]
    assert not (pacer.folder / "payload.json").exists()
    pacer.tick(late)
    [(*values, row)] = pacer.sql("SELECT * FROM seen")
    assert values == [7, "layla", ms(TWO), ms(late)]
    assert json.loads(row) == json.loads((pacer.folder / "payload.json").read_text())
    assert json.loads(row)["updated_at"] == "2027-01-10 12:00:00"
    [event] = pacer.events("cart.abandoned")
    assert (event["member"], event["due_at"]) == ("layla", TWO)
    assert event["data"] == {"job": "cart", "table": "carts", "key": 7}
    [text] = mail(pacer)
    assert "Hello Layla, it has '); DROP TABLE carts; --, since" in text


def test_a_url_is_a_signed_task_with_the_jobs_retries(shop):
    pacer, answers = shop.pacer, iter([503, 200])
    shop.add(1, NOON)
    with WebServer(lambda _: next(answers)) as server:
        shop.load(DUE, f"URL={server.url}", "Retries=1", NOTE)
        pacer.tick(TWO)
        pacer.tick("2027-01-10T14:05:00Z")
    first, second = server.requests
    body = Webhook(pacer("jobs", "secret").stdout.strip()).verify(second.body, second.headers)
    assert (body["payload"]["id"], body["scheduled_at"], body["attempt"]) == (1, TWO, 2)
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert len(pacer.sql("SELECT * FROM fired")) == 1


def test_a_run_by_hand_runs_the_commands_that_it_queues(shop):
    shop.add(1, NOON)
    shop.load(DUE, "Command=echo got $(cat)")
    assert 'got {"id":1' in shop.pacer("run", "cart", "--now", TWO).stdout


@pytest.mark.parametrize(
    ("change", "sql", "reason"),
    [
        ("UPDATE carts SET items = 2", "", None),
        ("DELETE FROM carts", "", "its row is gone"),
        ("UPDATE carts SET updated_at = '2027-02-01'", "", "its row has a new deadline"),
        ("UPDATE carts SET state = 'paid'", "", "its row no longer meets the rule's condition"),
        ("SELECT 1", "SQL=UPDATE carts SET state = 'reminded'", None),
        ("SELECT 1", "SQL=UPDATE carts SET updated_at = '2027-02-01'", None),
        ("SELECT 1", "SQL=DELETE FROM carts", None),
        ("UPDATE carts SET user_id = 'omar'", "", "its row is no longer theirs"),
        ("DELETE FROM carts", "SQL=UPDATE carts SET state = 'reminded'", "its row is gone"),
    ],
)
def test_a_message_goes_only_if_its_row_still_bears_it_out(shop, change, sql, reason):
    shop.add(1, EVENING, user_id="layla")
    shop.load(DUE, *MAIL, "Where=state = 'open'", sql)
    shop.pacer.tick(NIGHT)
    assert shop.messages()[0][0] == "waiting"
    shop.pacer.sql(change)
    shop.pacer.tick(MORNING)
    [(state, result)] = shop.messages()
    assert (state, result) == ("dropped", reason) if reason else state == "sent"


def test_a_process_without_the_rule_holds_its_message_for_one_that_has_it(shop):
    pacer = shop.pacer
    shop.add(1, EVENING, user_id="layla")
    shop.load(DUE, *MAIL)
    pacer.tick(NIGHT)
    pacer.write("empty/notes.txt", "")
    pacer("tick", "--now", MORNING, "--jobs", "empty")
    assert "1 message held until the rule cart is back" in pacer.problems()
    pacer("tick")
    assert len(mail(pacer)) == 1


def test_a_message_keeps_no_secret_and_no_column_steers_it(shop):
    pacer = shop.pacer
    for column in ("password DEFAULT 'hunter2'", "urgent DEFAULT 1", "topic DEFAULT 'a b'"):
        pacer.sql(f"ALTER TABLE carts ADD COLUMN {column}")
    shop.add(1, EVENING, user_id="layla")
    shop.add(2, EVENING)
    shop.load(DUE, *MAIL)
    pacer.tick(NIGHT)
    assert [state for state, _ in shop.messages()] == ["waiting"]
    assert "hunter2" not in pacer.value("SELECT data FROM pacer_outbox")
    assert len(shop.fired()) == 2


def test_a_row_waits_for_a_member_who_has_yet_to_arrive(shop):
    pacer = shop.pacer
    shop.load("Due=updated_at", "At=12:00", *MAIL)
    shop.add(1, "2027-01-11", user_id=41)
    shop.add(2, "2027-01-11", user_id=42)
    pacer.insert("members", member=41, email="a@example.com", timezone="Europe/Istanbul")
    shop.expect("2027-01-11T09:00:00Z", 1)
    pacer("tick", "--now", "2027-01-11T12:00:00Z", status=1)
    assert "carts:2: no member has the id '42'" in pacer.problems()
    pacer.insert("members", member=42, email="b@example.com")
    pacer("tick")
    assert (len(mail(pacer)), pacer.problems()) == (2, "")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("SQL=INSERT INTO fired VALUES (:key, 0); INSERT INTO strict VALUES (:key)", "CHECK"),
        ("SQL=INSERT OR ROLLBACK INTO strict VALUES (:key)", "CHECK"),
        ("SQL=INSERT INTO child VALUES (:key)", "FOREIGN KEY"),
        (f"SQL=INSERT INTO strict SELECT iif(:key = 2, ({ENDLESS}), 1)", "timed out after 200ms"),
        ("Where=json(iif(id = 2, '{', '1'))", "Where: malformed JSON"),
    ],
)
def test_a_row_that_fails_is_set_aside_and_the_rest_go_on(shop, line, reason):
    pacer = shop.pacer
    pacer.sql("CREATE TABLE strict (n CHECK (n != 2))")
    pacer.sql("CREATE TABLE parent (id INTEGER PRIMARY KEY)")
    pacer.sql("INSERT INTO parent VALUES (1), (3)")
    pacer.sql("CREATE TABLE child (id REFERENCES parent DEFERRABLE INITIALLY DEFERRED)")
    for key in (1, 2, 3):
        shop.add(key, "2027-01-10T10:00:00Z")
    shop.rule(DUE, line, "Timeout=200ms" if line.startswith("SQL") else "")
    assert "1 row set aside" in pacer("tick", status=1).stderr
    assert [key for key, _ in shop.fired()] == [1, 3]
    assert (2, 0) not in pacer.sql("SELECT * FROM fired")
    assert "carts:2" in pacer.problems() and reason in pacer.problems()
    assert shop.verdict(2)["state"] == "set_aside"
    pacer("tick")
    shop.load(DUE)
    assert ([key for key, _ in shop.fired()], pacer.problems()) == ([1, 3, 2], "")


def test_a_row_is_tried_again_when_it_changes_or_the_job_is_run(shop):
    pacer = shop.pacer
    pacer.sql("CREATE TABLE strict (n UNIQUE)")
    pacer.sql("INSERT INTO strict VALUES (1)")
    shop.add(1, NOON)
    shop.add(2, "yesterday")
    shop.add(3, "2027-01-11", zone="Cairo/Egypt")
    shop.rule("Due=updated_at", "Zone=zone", "SQL=INSERT INTO strict VALUES (:key)")
    pacer("tick", status=1)
    assert "carts:2: updated_at: 'yesterday' is not a time" in pacer.problems()
    assert pacer.json("status")["set_aside"] == 3
    shop.set(2, updated_at=NOON)
    pacer.sql("DELETE FROM carts WHERE id = 3")
    pacer.sql("DELETE FROM strict")
    pacer("tick")
    assert shop.fired() == [(2, NOON)]
    pacer("run", "cart")
    assert (len(shop.fired()), pacer.problems()) == (2, "")


@pytest.mark.parametrize(
    ("sql", "most"),
    [
        ("UPDATE carts SET updated_at = updated_at - 1000 WHERE id = :key", 101),
        ("INSERT INTO carts (updated_at) VALUES (:now), (:now)", 2047),
    ],
)
def test_a_rule_that_keeps_rearming_in_the_past_is_stopped_and_named(shop, sql, most):
    shop.add(1, ms(NOON))
    shop.rule("Due=updated_at", "Backfill=yes", f"SQL={sql}")
    shop.pacer("tick", status=1)
    assert len(shop.fired()) == most
    assert "cart keeps re-arming itself in the past" in shop.pacer.problems()


def test_a_rule_may_rearm_its_row_for_later_without_end(shop):
    shop.add(1, ms(NOON))
    shop.load("Due=updated_at", "SQL=UPDATE carts SET updated_at = :due_at + 60000")
    assert shop.pacer.json("simulate", "--for", "3h")["jobs"]["cart"] == 180


def test_a_row_with_a_long_history_still_knows_each_value(shop):
    shop.add(1, ms(NOON))
    shop.load("Due=updated_at", "SQL=UPDATE carts SET updated_at = :due_at + 60000")
    shop.pacer.tick(TWO)
    assert len(shop.fired()) == 121
    assert len(shop.pacer.json("explain", "carts:1", "--limit", 9)["rules"][0]["history"]) == 9
    shop.set(1, updated_at=ms(NOON) + 7 * 60_000)
    shop.pacer("tick")
    assert (len(shop.fired()), shop.verdict(1)["state"]) == (121, "done")


def test_a_rule_that_is_catching_up_is_no_loop(shop):
    shop.add(1, "2026-01-10 12:00:00")
    sql = "SQL=UPDATE carts SET updated_at = datetime(updated_at, '+1 day')"
    shop.load("Due=updated_at", "Backfill=yes", sql)
    assert len(shop.fired()) == 366


def test_rules_that_trigger_each_other_are_stopped_and_named(shop):
    pacer = shop.pacer
    shop.add(1, NOON)
    pacer.add_job("ping", "On=cart.due pong.due")
    pacer.add_job("pong", "On=ping.due")
    pacer.add_job("all", "On=all.* cart.*")
    shop.rule("Due=updated_at")
    pacer("tick", status=1)
    assert "loop: ping and pong trigger each other without end" in pacer.problems()
    assert len(shop.fired("all")) == 1


def test_a_members_waiting_report_comes_before_their_rule(shop):
    pacer = shop.pacer
    shop.load("Due=last_active_at + 1d", table="pacer_view_members")
    pacer.move_clock("2027-01-11T11:00:00Z")
    pacer.insert("activity", member="omar", kind="seen", at=ms("2027-01-11T11:00:00Z"))
    pacer.tick("2027-01-11T12:00:00Z")
    assert shop.fired() == [("layla", "2027-01-11T12:00:00Z")]
    shop.expect("2027-01-12T11:00:00Z", "omar")


def test_a_rule_on_subscriptions_follows_each_renewal(shop):
    pacer = shop.pacer
    shop.load("Due=renews_at - 3d", "Where=tier = 'premium'", table="pacer_view_subscriptions")
    pacer("members", "subscription", "layla", "--tier", "premium")
    pacer("members", "subscription", "omar", "--tier", "premium")
    shop.expect("2027-02-07T12:00:00Z", "layla", "omar")
    pacer("members", "subscription", "omar", "--refund")
    pacer.tick("2027-02-11T00:00:00Z")
    pacer.tick("2027-03-12T00:00:00Z")
    assert shop.fired()[2:] == [("layla", "2027-03-07T12:00:00Z")]
    assert pacer.json("verify")["ok"]


def test_a_deadline_stands_when_the_renewal_itself_moves_its_column(shop):
    pacer, view = shop.pacer, "pacer_view_subscriptions"
    pacer.write("jobs/renewal.message", "[en]\nSubject: Renewal\n\nOn {renews_at:date}.\n")
    shop.rule("Due=renews_at - 3d", "Message=renewal", name="before", table=view)
    shop.rule("Due=renews_at + 2d", "Message=renewal", name="after", table=view)
    shop.load("Due=renews_at", table=view)
    pacer("members", "subscription", "layla", "--tier", "premium")
    pacer("tick")
    pacer("explain", "layla", "--now", "2027-02-11T12:00:00Z")
    pacer("tick")
    assert shop.fired("before") == [("layla", "2027-02-07T12:00:00Z")]
    assert shop.fired() == [("layla", "2027-02-10T12:00:00Z")]
    assert pacer.json("verify")["ok"]
    assert "Due at 2027-02-12T12:00:00Z" in pacer("explain", f"{view}:layla").stdout
    expect(pacer, "after", "2027-02-12T12:00:00Z", "layla")
    states = [row["state"] for row in pacer.json("outbox") if row["kind"] == "renewal"]
    assert states == ["sent", "dropped"]


def test_a_rule_on_bookings_follows_their_state(shop):
    pacer = shop.pacer
    pacer.add_members("id,email,role", "selin,selin@example.com,coach")
    pacer("members", "edit", "layla", "coach=selin")
    shop.load("Due=ends_at + 1h", "Where=state = 'approved'", table="pacer_view_bookings")
    pacer("bookings", "hours", "selin", "thu 18:00-19:00")
    slot = pacer.json("bookings", "slots", "selin")[0]
    booking = pacer.json("bookings", "add", "layla", slot["id"])
    assert (
        pacer.json("explain", f"pacer_view_bookings:{booking['id']}")["rules"][0]["due_at"] is None
    )
    pacer("bookings", "mark", booking["id"], "approved")
    pacer.tick("2027-01-15T00:00:00Z")
    [(key, due)] = shop.fired()
    assert (key, ms(due)) == (booking["id"], ms(booking["ends_at"]) + 3_600_000)


def test_a_purge_takes_the_members_deadlines_events_and_tasks_for_good(shop):
    pacer = shop.pacer
    shop.add(1, NOON, user_id="omar")
    shop.add(2, "2027-02-01", user_id="omar")
    shop.add(3, "2027-02-01", user_id="layla")
    shop.rule("Due=joined_at + 1h", name="welcome", table="pacer_view_members")
    shop.load(DUE, *MAIL, "Command=true")
    pacer.tick(TWO)
    exported = pacer.json("members", "export", "omar")["data"]["rule_deadlines"]
    assert {row["key"] for row in exported} == {1, 2, "omar"}
    pacer("pause", "welcome")
    pacer("members", "delete", "omar")
    pacer.tick("2027-01-18T00:00:00Z")
    pacer.tick("2027-01-19T00:00:00Z")
    pacer.sql("ALTER TABLE carts ADD COLUMN note")
    pacer.tick("2027-01-19T02:00:00Z")
    assert [line for line in pacer.dump() if "omar" in line and '"carts"' not in line] == []
    assert (shop.fired(), shop.verdict(2)["state"]) == ([], "member_purged")
    shop.expect("2027-01-31T23:00:00Z", 3)


def test_a_daemon_counts_a_rule_in_its_metrics_and_scans_no_table(shop, request):
    pacer = shop.pacer
    shop.rule(DUE, *MAIL, NOTE)
    site = request.getfixturevalue("site")
    until(shop.triggers)
    shop.add(1, NOON, user_id="layla")
    site.advance("3h")
    assert len(site.sent("cart")) == 1
    metrics = site.admin.get("/metrics").text
    assert 'pacer_lateness_seconds_count{job="cart",job_name="cart"} 1' in metrics
    assert 'pacer_runs_total{job="cart",job_name="cart",outcome="succeeded"} 1' in metrics
    assert site.admin.post("/v1/admin/jobs/cart/run")["items"] == 0
    assert pacer.problems() == ""
