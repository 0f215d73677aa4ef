"""Refusals that Pacer has never heard of, long outages, and a second provider."""

import itertools
import re

import pytest
from api_client import Site
from audience import address, at
from provider_answers import twilio
from provider_servers import SMTP, Mailgun, SendGrid, TwilioSMS

ADMIN = ["[Delivery]", "AdminEmail=ops@example.com"]
CAP = ("DATA", "550 5.4.5 Daily user sending limit exceeded")
SERIAL = itertools.count(1000)


def novel(to):
    """As real answers do, it differs each time."""
    return ".", f"550 5.9.99 <{to}> hit something new, see x{next(SERIAL)}-{next(SERIAL)} - gsmtp"


def invite(pacer, number, time):
    pacer.move_clock(at(time))
    pacer("members", "invite", f"m{number}")
    pacer("tick")


@pytest.mark.parametrize("allowance", [0, 100])
@pytest.mark.slow
def test_a_thousand_messages_all_arrive_once_an_unknown_refusal_clears(pacer, audience, allowance):
    server = audience.use(Mailgun, members=1000, extra=ADMIN)
    count = itertools.count()
    server.refuse = lambda to: None if next(count) < allowance else (499, f"new: {to}")
    audience.send("email", range(1000))
    for minute in range(1, 10):
        pacer.tick(at(f"12:0{minute}:30"))
    assert len(server.received) < allowance + 200 and audience.paused() == ["email"]
    server.refuse = lambda to: None
    pacer.tick(at("12:11:00"))
    assert sorted(server.accepted) == sorted(address("email", n) for n in range(1000))
    assert pacer.events("message.dead") == [] and pacer.problems() == ""


def test_invitations_that_died_one_by_one_are_given_back_with_their_links(pacer, audience):
    server = audience.use(SMTP)
    server.refuse = novel
    invite(pacer, 1, "12:00:00")
    invite(pacer, 2, "13:00:00")
    assert (audience.states("email"), audience.paused()) == (["dead"] * 2, [])
    invite(pacer, 3, "14:00:00")
    assert (audience.states("email"), audience.paused()) == (["waiting"] * 3, ["email"])
    server.refuse = lambda to: None
    pacer.tick(at("14:01:00"))
    texts = [mail.get_body("plain").get_content() for mail in server.messages]
    assert len({re.search(r"token=[\w-]{43}", text)[0] for text in texts}) == 3


@pytest.mark.parametrize("ending", ["success", "day", "cancel"])
def test_a_dead_letter_stays_dead_after(pacer, audience, ending):
    server = audience.use(SMTP)
    server.refuse = lambda to: None if to == address("email", 0) else novel(to)
    invite(pacer, 1, "12:00:00")
    if ending == "success":
        audience.send("email", [0])
    elif ending == "day":
        pacer.tick(at("12:00:00", day=11))
    else:
        pacer("outbox", "cancel", 1)
    kept = pacer.value("SELECT count(secrets) FROM pacer_outbox_refusals")
    assert kept == (ending == "cancel")
    audience.send("email", [2, 3, 4], at("12:00:00", day=11 if ending == "day" else 10))
    assert audience.paused() == ["email"]
    assert audience.states("email")[0] == ("dropped" if ending == "cancel" else "dead")


def test_refusals_for_one_recipient_or_for_different_reasons_pause_nothing(audience):
    server = audience.use(TwilioSMS)
    server.refuse = lambda to: twilio(29999)
    audience.send("sms", [1] * 5)
    server.refuse = lambda to: twilio(29000 + int(to[-1]))
    audience.send("sms", [2, 3, 4, 5])
    assert (audience.states("sms"), audience.paused()) == (["dead"] * 9, [])


@pytest.mark.parametrize("refuse", [novel, lambda to: CAP])
def test_the_probe_is_not_the_message_that_caused_the_pause(pacer, audience, refuse):
    server = audience.use(SMTP)
    server.refuse = lambda to: None if to == address("email", 0) else refuse(to)
    audience.send("email", [1, 2, 3])
    tried = len(server.received)
    audience.send("email", [0], at("12:05:00"))
    assert server.received[tried] == {"to": address("email", 0)}


@pytest.mark.parametrize("refuse", [novel, lambda to: CAP])
def test_messages_that_keep_pausing_a_working_route_die_in_the_end(pacer, audience, refuse):
    server = audience.use(SMTP, extra=["[Delivery]", "RetryFor=1h"])
    server.refuse = lambda to: None if to == address("email", 0) else refuse(to)
    audience.send("email", [1, 2], urgent=1)
    audience.send("email", [3], urgent=1)
    for hour in range(0, 24, 2):
        audience.send("email", [0], at(f"{hour:02}:00:00", day=11), urgent=1)
        pacer.tick(at(f"{hour:02}:59:00", day=11))
    query = "SELECT state FROM pacer_outbox WHERE kind = 'custom' ORDER BY key"
    assert pacer.sql(query) == [("dead",)] * 3 + [("sent",)] * 12


def test_a_cap_that_lasts_for_days_ends_no_message(pacer, audience):
    server = audience.use(SMTP, extra=ADMIN)
    server.refuse = lambda to: CAP
    audience.send("email", [1])
    for day in range(11, 15):
        pacer.tick(at("12:00:00", day))
        pacer.tick(at("15:00:00", day))
    server.refuse = lambda to: None
    pacer.tick(at("17:00:00", day=14))
    mail = {each["kind"]: each["state"] for each in pacer.json("outbox")}
    assert mail == dict.fromkeys(["custom", "sending-paused", "kpi-report"], "sent")
    assert sorted(server.accepted) == [address("email", 1), *["ops@example.com"] * 2]


def test_a_failover_takes_over_while_the_first_is_paused_and_no_longer(pacer, audience):
    first, second = audience.use(SMTP, SendGrid, members=100, extra=ADMIN)
    assert "while that is paused sent by SendGrid" in pacer.json("check")["channels"]["email"]
    audience.send("email", [0])
    first.refuse = lambda to: CAP
    audience.send("email", range(1, 100))
    invite(pacer, 1, "12:20:00")
    assert (len(first.accepted), len(second.accepted)) == (1, 101)
    [alert] = [mail for mail in second.received if mail["to"] == "ops@example.com"]
    assert "5.4.5" in alert["text"] and audience.paused() == ["email"]
    first.refuse = lambda to: None
    for minute in (22, 23):
        audience.send("email", [2], at(f"12:{minute}:00"))
    assert (len(first.accepted), len(second.accepted), audience.paused()) == (3, 101, [])


def test_with_both_paused_messages_wait_for_whichever_is_back(pacer, audience):
    first, second = audience.use(SMTP, SendGrid)
    first.refuse, second.refuse = novel, lambda to: 401
    audience.send("email", range(6))
    assert audience.paused() == ["email", "email:failover"]
    second.refuse = lambda to: None
    pacer.tick(at("12:02:00"))
    assert (len(second.accepted), audience.paused()) == (6, ["email"])


def test_a_failover_takes_a_paused_country(audience):
    first, second = audience.use(TwilioSMS, TwilioSMS)
    first.refuse = lambda to: twilio(21659) if to.startswith("+90") else None
    audience.send("sms", [0, 1])
    assert (first.accepted, second.accepted) == ([address("sms", 1)], [address("sms", 0)])


def test_a_test_message_ends_a_pause_and_can_try_the_failover(pacer, audience):
    first, second = audience.use(SMTP, SendGrid)
    first.refuse = lambda to: CAP
    audience.send("email", [1])
    pacer("outbox", "test", "a@example.com", "--failover")
    assert (second.accepted[-1], audience.paused()) == ("a@example.com", ["email"])
    first.refuse = lambda to: None
    pacer("outbox", "test", "a@example.com")
    assert audience.paused() == []
    refusal = pacer("outbox", "test", address("sms", 1), "--failover", status=2)
    assert "[SMS Failover]" in refusal.stderr


def test_dead_invitations_are_issued_afresh_in_one_command_and_only_once(pacer, audience):
    server = audience.use(SMTP)
    server.refuse = lambda to: ("RCPT", "552 5.2.2 Mailbox full")
    pacer("members", "invite", "--all")
    pacer("tick")
    pacer("members", "delete", "m5", "--yes")
    server.refuse = lambda to: None
    report = pacer.json("outbox", "resend", "--all", "--kind", "welcome")
    assert (report["resent"], [each["message"] for each in report["skipped"]]) == (5, [6])
    assert pacer.json("outbox", "resend", "--all")["resent"] == 0
    pacer("tick")
    assert sorted(server.accepted) == [address("email", n) for n in range(5)]


def test_resending_in_bulk_leaves_invitations_that_are_out_of_date(pacer, audience):
    server = audience.use(SMTP)
    server.refuse = lambda to: ("RCPT", "552 5.2.2 Mailbox full")
    for number in (1, 2, 3, 3):
        invite(pacer, number, "12:00:00")
    server.refuse = lambda to: None
    invite(pacer, 1, "12:00:00")
    site = Site(pacer)
    site.anyone.post("/v1/auth/phone/code", {"phone": address("sms", 2)}, expect=202)
    site.advance("0s")
    code = site.sent()[-1]["code"]
    site.anyone.post("/v1/auth/phone/login", {"phone": address("sms", 2), "code": code})
    report = pacer.json("outbox", "resend", "--all")
    assert (report["resent"], [each["message"] for each in report["skipped"]]) == (1, [3, 2, 1])


@pytest.mark.parametrize("is_failover", [False, True])
def test_a_new_provider_does_not_wait_out_the_old_ones_pause(pacer, audience, is_failover):
    old = audience.use(SendGrid)
    old.refuse = lambda to: (429, "", {"Retry-After": 7200})
    audience.send("email", [1])
    audience.send("email", [2])
    with SMTP(pacer.folder) as new:
        new.section += " Failover" * is_failover
        pacer.configure(f"{old.configuration()}\n" * is_failover + new.configuration())
        pacer("tick")
    assert (len(old.received), len(new.accepted)) == (1, 2)
    assert audience.paused() == ["email"] * is_failover


def test_bad_recipients_that_keep_pausing_a_route_raise_one_alert_a_day(pacer, audience):
    server = audience.use(SMTP, members=20, extra=ADMIN)
    server.refuse = lambda to: None if to == "ops@example.com" else novel(to)
    audience.send("email", range(20))
    for hour, minute in itertools.product((13, 14), ("00", "20", "40")):
        pacer.tick(at(f"{hour}:{minute}:00"))
    assert len(pacer.json("outbox", "--kind", "sending-paused")) == 1
