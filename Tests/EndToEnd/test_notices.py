import json

import pytest
from mail_server import MailServer


@pytest.fixture(autouse=True)
def layla(pacer):
    pacer.add_members("id,email,phone,timezone", "layla,l@example.com,+201001234567,Africa/Cairo")


def queue(pacer, **columns):
    row = {"member": "layla", "subject": "Your order", "body": "It has shipped."} | columns
    marks = ", ".join("?" * len(row))
    pacer.sql(
        f"INSERT INTO pacer_inbox_messages ({', '.join(row)}) VALUES ({marks})", *row.values()
    )


def outbox(pacer, *fields):
    return [tuple(message[f] for f in fields) for message in reversed(pacer.json("outbox"))]


def test_the_apps_message_is_sent_once_for_each_key_and_not_before_its_time(pacer):
    for _ in range(2):
        queue(pacer, kind="order-status", dedup_key="17", send_at=1799586000000)
    pacer.tick("2027-01-10T12:59:59Z")
    assert outbox(pacer, "state") == [("waiting",)]
    pacer.tick("2027-01-10T13:00:00Z")
    [mail] = pacer.folder.glob("*/*.eml")
    assert "Subject: Your order" in mail.read_text()


def test_the_apps_message_does_not_pass_for_one_of_pacers_alerts(pacer):
    queue(pacer, kind="dead-letters")
    pacer("tick")
    assert outbox(pacer, "kind", "state") == [("custom", "sent")]


def test_a_message_that_cannot_be_worded_is_rejected_with_the_cause(pacer):
    pacer.add_job("outbox")
    pacer.write("jobs/shipped.message", "[en]\nSubject: Order {order}\n\nIt has shipped.\n")
    queue(pacer, kind="shipped", subject=None, body=None, data='{"ordre": 17}')
    queue(pacer, kind="password-reset")
    queue(pacer, kind="shipped", subject=None, body=None, data='{"order": 17}')
    pacer("tick")
    reasons = [reason for (reason,) in pacer.sql("SELECT reason FROM pacer_view_inbox")]
    assert "no value for {order}" in reasons[0] and "Pacer sends password-reset" in reasons[1]
    assert outbox(pacer, "kind", "state") == [("shipped", "sent")]


def test_quiet_hours_hold_ordinary_messages_until_the_members_morning(pacer):
    pacer.move_clock("2027-01-10T20:00:00Z")
    queue(pacer)
    queue(pacer, urgent=1)
    queue(pacer, expires_at=1799625600000)
    pacer.tick("2027-01-10T20:00:00Z")
    assert outbox(pacer, "state", "next_attempt_at")[:2] == [
        ("waiting", "2027-01-11T06:00:00Z"),
        ("sent", None),
    ]
    pacer.tick("2027-01-11T05:59:59Z")
    assert outbox(pacer, "state") == [("waiting",), ("sent",), ("dropped",)]
    pacer.tick("2027-01-11T06:00:00Z")
    assert outbox(pacer, "state")[0] == ("sent",)


def test_preferences_choose_the_channel_or_turn_a_kind_off(pacer):
    pacer("members", "preferences", "layla", "offers=off", "orders=whatsapp")
    for token in ("phone", "tablet"):
        pacer("members", "preferences", "layla", "--add-push-token", token)
    for kind in ("offers", "orders", "replies"):
        queue(pacer, kind=kind)
    pacer("tick")
    assert outbox(pacer, "channel", "state") == [
        *[("push", "dropped")] * 2,
        ("whatsapp", "sent"),
        *[("push", "sent")] * 2,
    ]
    assert "security" in pacer("members", "preferences", "layla", "welcome=off", status=2).stderr


def test_security_mail_ignores_quiet_hours_and_its_link_is_never_shown(pacer):
    pacer.move_clock("2027-01-10T23:00:00Z")
    pacer.add_members("id,email", "omar,omar@example.com", options=["--invite"])
    pacer("members", "preferences", "omar", "all=off")
    shown = [pacer("outbox", command, 1, "--json").stdout for command in ("show", "preview")]
    with MailServer() as server:
        pacer.env["PACER_EMAIL_URL"] = server.url
        pacer.env["PACER_LOG_LEVEL"] = "debug"
        shown.append(pacer("tick").stderr)
    [mail] = server.messages
    token = mail.get_body(("plain",)).get_content().split("token=")[1].split()[0]
    assert json.loads(shown[1])["subject"] == mail["Subject"]
    assert token not in "".join(shown + pacer.dump())


def test_a_suppressed_address_gets_nothing_until_it_is_removed(pacer):
    pacer("suppressions", "add", "L@example.com")
    queue(pacer)
    pacer("tick")
    assert [entry["address"] for entry in pacer.json("suppressions")] == ["l@example.com"]
    pacer("suppressions", "remove", "l@example.com")
    queue(pacer)
    pacer("tick")
    assert outbox(pacer, "state") == [("dropped",), ("sent",)]


def test_dead_letters_show_each_answer_and_can_be_retried_or_cancelled(pacer):
    with MailServer() as server:
        pacer.env["PACER_EMAIL_URL"] = server.url
        server.refusals = ["554 Looks like spam"] * 3
        for _ in range(3):
            queue(pacer)
        pacer("tick")
        [attempt] = pacer.json("outbox", "show", 1)["history"]
        assert "554 Looks like spam" in attempt["answer"]
        refused = pacer("outbox", "cancel", 1, "--kind", "other", status=2)
        assert "message 1 does not match" in refused.stderr
        assert pacer.json("outbox", "cancel", 3, 3, "--channel", "email") == {"cancelled": 1}
        assert pacer.json("outbox", "retry", "--all") == {"retried": 2}
        pacer("tick")
        assert "cannot be retried" in pacer("outbox", "retry", 1, status=1).stderr
    assert outbox(pacer, "state") == [("sent",), ("sent",), ("dropped",)]
    assert len(server.messages) == 2


def test_a_test_send_reports_the_providers_answer(pacer):
    with MailServer() as server:
        pacer.env["PACER_EMAIL_URL"] = server.url
        server.refusals = ["451 Not now"]
        assert "451 Not now" in pacer("outbox", "test", "you@example.com", status=1).stderr
        pacer("outbox", "test", "you@example.com")
    assert [mail["Subject"] for mail in server.messages] == ["A test from Pacer"]
