"""Each documented answer, given to a backlog."""

import time
from email.utils import formatdate

import pytest
from audience import address, at
from provider_answers import ADDRESS, ANSWERS, MESSAGE, PLATFORM, ROUTE, UNKNOWN, expo, fcm, twilio
from provider_servers import FCM, Expo, Mailgun, SendGrid, TwilioSMS

BACKLOG = range(1, 6)


def name(answer):
    return f"{answer.provider.__name__} {answer.scope} {answer.reply}"[:90]


@pytest.mark.parametrize(
    "answer",
    [pytest.param(each, marks=[pytest.mark.slow] * bool(n % 3)) for n, each in enumerate(ANSWERS)],
    ids=name,
)
def test_only_an_answer_about_a_message_or_its_address_ends_it(pacer, audience, answer):
    server, channel = audience.use(answer.provider), answer.provider.channel
    server.refuse = lambda to: answer.reply
    audience.send(channel, BACKLOG)
    assert (channel in audience.paused()) == (answer.scope in (ROUTE, UNKNOWN)), answer.source
    assert bool(pacer.events("message.dead")) == ("dead" in audience.states(channel))

    if answer.scope == PLATFORM:
        assert pacer.problems()
        server.refuse = lambda to: None if to == address(channel, 0) else answer.reply
        audience.send(channel, [0], at("12:00:01"))
        assert server.accepted.pop() == address(channel, 0)

    server.refuse = lambda to: None
    pacer.tick(at("12:02:00"))
    ends = answer.scope in (MESSAGE, ADDRESS)
    assert sorted(server.accepted) == ([] if ends else [address(channel, n) for n in BACKLOG])
    is_dropped = answer.scope == ADDRESS and channel == "push"
    end = "dropped" if is_dropped else "dead" if ends else "sent"
    assert audience.states(channel)[:5] == [end] * 5
    suppressed = pacer.value("SELECT count(*) FROM pacer_suppressions")
    lost = 6 - audience.tokens() if channel == "push" else suppressed
    assert lost == (5 if answer.scope == ADDRESS else 0)
    assert audience.paused() == []


def in_half_an_hour():
    return int(time.time()) + 1800


def stated():
    return {"message": f"try again after {formatdate(in_half_an_hour(), usegmt=True)}"}


@pytest.mark.parametrize(
    ("kind", "reply", "early", "late"),
    [
        (SendGrid, lambda: (429, "", {"X-RateLimit-Reset": in_half_an_hour()}), "25", "30"),
        (Mailgun, lambda: (429, "", {"X-RateLimit-Reset": in_half_an_hour() * 1000}), "25", "30"),
        (Mailgun, lambda: (420, stated()), "25", "30"),
        (Mailgun, lambda: (429, {"message": "Try again in 1800 seconds."}), "29", "30"),
        (TwilioSMS, lambda: (429, "", {"Retry-After": 1800}), "29", "30"),
        (FCM, lambda: 429, "00", "01"),
    ],
)
def test_a_requested_wait_holds_the_whole_route(pacer, audience, kind, reply, early, late):
    server = audience.use(kind)
    server.refusals.append(reply())
    audience.send(kind.channel, [1])
    audience.send(kind.channel, [2], at(f"12:{early}:59"))
    assert server.accepted == []
    pacer.tick(at(f"12:{late}:00"))
    assert len(server.accepted) == 2


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        (FCM, fcm(403, "SENDER_ID_MISMATCH")),
        (FCM, fcm(401, "THIRD_PARTY_AUTH_ERROR")),
        (FCM, fcm(400, "INVALID_ARGUMENT")),
        (Expo, expo("InvalidCredentials")),
        (Expo, expo("DeviceNotRegistered")),
    ],
)
def test_a_hundred_bad_tokens_do_not_delay_a_healthy_device(audience, kind, reply):
    server = audience.use(kind, members=101)
    server.refuse = lambda to: None if to == "Token[100]" else reply
    audience.send("push", range(101))
    assert server.accepted == ["Token[100]"]


def test_each_new_push_tries_a_pause_that_is_a_guess_and_older_ones_wait(audience):
    server = audience.use(Expo, members=201)
    server.refuse = lambda to: None if to == "Token[0]" else expo("SomethingNew")
    audience.send("push", range(1, 201))
    tried = len(server.received)
    audience.send("push", [1])
    assert len(server.received) == tried + 1 < 100 and audience.paused() == ["push"]
    audience.send("push", [0])
    assert server.accepted == ["Token[0]"]


def test_another_projects_token_is_dropped_only_once_other_devices_are_reached(pacer, audience):
    server = audience.use(FCM)
    server.refuse = lambda to: fcm(403, "SENDER_ID_MISMATCH")
    audience.send("push", BACKLOG)
    pacer.tick(at("12:10:00"))
    assert audience.tokens() == 6
    server.refuse = lambda to: fcm(403, "SENDER_ID_MISMATCH") if to != "Token[0]" else None
    audience.send("push", [0], at("12:10:01"))
    pacer.tick(at("12:20:00"))
    assert (audience.tokens(), audience.states("push")) == (1, ["dropped"] * 5 + ["sent"])


def test_a_platform_that_stays_out_of_reach_loses_nothing_and_is_told_of(pacer, audience):
    server = audience.use(Expo, extra=["[Delivery]", "AdminEmail=ops@example.com"])
    server.refuse = lambda to: expo("InvalidCredentials")
    audience.send("push", BACKLOG)
    for moment in [at("12:14:00"), at("12:20:00"), at("15:00:00")]:
        assert len(audience.states("email")) == (moment > at("12:20:00"))
        pacer.tick(moment)
    assert "5 messages held" in pacer.problems() and "InvalidCredentials" in pacer.problems()
    pacer.move_clock(at("12:00:00", day=13))
    pacer("tick")
    assert audience.states("push") == ["waiting"] * 5


def test_a_paused_country_is_not_asked_about_each_message(pacer, audience):
    server = audience.use(TwilioSMS, members=201)
    server.refuse = lambda to: twilio(21606) if to.startswith("+20") else None
    audience.send("sms", [*range(1, 201), 0])
    assert server.accepted == [address("sms", 0)] and len(server.received) < 100
    assert audience.paused() == ["sms:+20"]
