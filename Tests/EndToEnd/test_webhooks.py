"""Events reach their subscribers, signed, once each, and at a pace that they can take."""

import base64
import json
import random
import threading
import time
from collections import Counter

import pytest
from harness import START, free_port, until
from standardwebhooks import Webhook, WebhookVerificationError
from web_server import HANG_UP, WebServer

SECRET, OLD_SECRET = ("whsec_" + base64.b64encode(c * 32).decode() for c in (b"n", b"o"))


def section(name, url, *lines, events="*"):
    return "\n".join(
        [f"[Subscriber {name}]", f"URL={url}", f"Events={events}", f"Secret={SECRET}", *lines, ""]
    )


def subscribe(pacer, *sections):
    pacer.configure("".join(sections))
    pacer("tick")


def record(pacer, count=1, type="quota.reset"):
    pacer.sql(
        """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
        INSERT INTO pacer_events (type, due_at, at, data) SELECT ?, 0, 0, '{}' FROM n""",
        count,
        type,
    )


def states(pacer):
    return {row["name"]: (row["state"], row["backlog"]) for row in pacer.json("webhooks")}


@pytest.fixture
def server():
    with WebServer() as server:
        yield server


def test_a_first_tick_sends_its_own_events_signed_and_none_from_before(pacer, server):
    pacer.add_members("id,email", "a,a@example.com", "b,b@example.com")
    record(pacer, type="quota.warning")
    pacer.configure(section("billing", server.url, events="quota.*"))
    pacer.tick("2027-02-01T00:00:05Z")

    bodies = [Webhook(SECRET).verify(sent.body, sent.headers) for sent in server.requests]
    assert sorted((body["type"], body["member"], body["timestamp"]) for body in bodies) == [
        ("quota.reset", member, "2027-02-01T00:00:00Z") for member in "ab"
    ]
    assert {body["id"]: body["data"] for body in bodies} == {
        event["id"]: event["data"] for event in pacer.events("quota.reset")
    }


def test_webhooks_cause_no_events_and_an_idle_tick_writes_nothing(pacer, server):
    subscribe(pacer, section("all", server.url))
    pacer("pause", "retention")
    record(pacer)
    pacer("tick")
    before = pacer.dump()
    pacer("tick")
    assert pacer.dump() == before
    assert len(server.requests) == len(pacer.events()) == 1


def test_both_secrets_verify_during_a_rotation_and_only_the_new_one_after(pacer, server):
    old = pacer.write("old-secret", OLD_SECRET + "\n")
    for lines in ([f"OldSecretFile={old}"], []):
        subscribe(pacer, section("billing", server.url, *lines))
        record(pacer)
        pacer("tick")
    during, after = server.requests
    for secret, sent in [(OLD_SECRET, during), (SECRET, during), (SECRET, after)]:
        assert Webhook(secret).verify(sent.body, sent.headers)["type"] == "quota.reset"
    with pytest.raises(WebhookVerificationError):
        Webhook(OLD_SECRET).verify(after.body, after.headers)


def test_each_subscriber_gets_the_types_that_it_chose(pacer, server):
    subscribe(
        pacer,
        section("one", server.url + "/one", events="quota.*, Quota.Reset"),
        section("two", server.url + "/two", events="plan.created account.locked"),
    )
    for type in ("quota.reset", "quotas.reset", "plan.created", "plan.created_again"):
        record(pacer, type=type)
    assert states(pacer) == {"one": ("active", 1), "two": ("active", 1)}
    pacer("tick")
    assert sorted((sent.path, sent.json["type"]) for sent in server.requests) == [
        ("/one", "quota.reset"),
        ("/two", "plan.created"),
    ]


def test_only_2xx_succeeds_and_every_attempt_has_the_same_id(pacer, server):
    answers = [(302, "", {"Location": server.url + "/moved"}), 404, 500, 204]
    server.answer = lambda request: answers.pop(0)
    subscribe(pacer, section("billing", server.url))
    record(pacer)
    for hour in range(13, 19):
        pacer.tick(f"2027-01-10T{hour}:00:00Z")
    assert len(server.requests) == 4
    assert len({(s.path, s.headers["webhook-id"], s.body) for s in server.requests}) == 1


def test_410_disables_the_endpoint_until_an_admin_enables_it(pacer, server):
    pacer("pause", "kpi-report")
    server.answer = lambda request: 410
    admin = "[Delivery]\nAdminEmail=ops@example.com\n"
    subscribe(pacer, section("Billing", server.url, "Concurrency=1", events="quota.*"), admin)
    record(pacer, 3)
    pacer("tick")
    server.answer = lambda request: 200
    record(pacer)
    pacer.tick("2027-01-20T00:00:00Z")
    assert len(server.requests) == 1
    assert states(pacer) == {"billing": ("disabled", 4)}
    assert "pacer webhooks enable billing" in pacer("status").stdout
    [alert] = pacer.folder.glob("*/*.eml")
    assert "Webhooks to billing have stopped" in alert.read_text()

    pacer("webhooks", "enable", "billing")
    pacer("tick")
    assert len({sent.json["id"] for sent in server.requests[1:]}) == 4
    assert states(pacer) == {"billing": ("active", 0)}


def test_retry_after_holds_the_whole_route_though_another_send_succeeds(pacer, server):
    def answer(request):
        if request.json["id"] == 1:
            until(lambda: len(server.requests) == 2)
            return 429, "", {"Retry-After": 300}
        until(lambda: pacer.value("SELECT count(*) FROM pacer_outbox_outages"))
        return 200

    server.answer = answer
    subscribe(pacer, section("billing", server.url, "Concurrency=2"))
    record(pacer, 50)
    pacer("tick")
    server.answer = lambda request: 200
    pacer.tick("2027-01-10T12:04:59.999Z")
    assert (len(server.requests), states(pacer)) == (2, {"billing": ("paused", 49)})
    pacer.tick("2027-01-10T12:05:00Z")
    assert (len(server.requests), states(pacer)) == (51, {"billing": ("active", 0)})


def test_a_subscriber_that_is_down_neither_delays_another_nor_fills_the_outbox(pacer, server):
    down = section("down", f"http://127.0.0.1:{free_port()}")
    subscribe(pacer, down, section("up", server.url, events="plan.*"))
    record(pacer, 10_000)
    record(pacer, 5, type="plan.created")
    pacer("tick")
    assert states(pacer) == {"down": ("paused", 10_005), "up": ("active", 0)}
    assert len(server.requests) == 5
    assert pacer.value("SELECT count(*) FROM pacer_outbox") < 2100


def test_concurrency_is_capped(pacer, server):
    slots, full = threading.Semaphore(3), threading.Barrier(3)

    def answer(request):
        if not slots.acquire(blocking=False):
            return 500
        full.wait(10)
        slots.release()
        return 200

    server.answer = answer
    subscribe(pacer, section("billing", server.url, "Concurrency=3"))
    record(pacer, 30)
    pacer("tick")
    assert (len(server.requests), states(pacer)) == (30, {"billing": ("active", 0)})


def test_a_rate_spaces_sends_in_real_time_and_tick_sends_them_all(pacer, server):
    subscribe(pacer, section("billing", server.url, "Rate=1200/m"))
    record(pacer, 21)
    began = time.monotonic()
    pacer("tick")
    assert time.monotonic() - began >= 1
    assert len(server.requests) == 21


def test_a_slow_rate_delays_neither_another_route_nor_a_stop(pacer, server):
    subscribe(pacer, section("slow", server.url + "/slow", "Rate=1/m"), section("fast", server.url))
    record(pacer, 20)
    daemon = pacer.serve()
    until(lambda: states(pacer) == {"slow": ("active", 19), "fast": ("active", 0)})
    assert daemon.stop() == 0
    assert Counter(sent.path for sent in server.requests) == {"/": 20, "/slow": 1}


def test_a_test_send_is_signed_and_names_its_subscriber(pacer, server):
    pacer.configure(section("billing", server.url))
    assert "HTTP 200" in pacer("outbox", "test", "billing", "--channel", "webhook").stdout
    [sent] = server.requests
    body = Webhook(SECRET).verify(sent.body, sent.headers)
    assert (body["type"], body["timestamp"]) == ("webhook.test", START)
    assert "billing" in pacer("outbox", "test", "biling", "--channel", "webhook", status=2).stderr


def test_internal_addresses_need_leave_unless_the_url_names_loopback(pacer):
    url = "https://hooks.example.com"
    sections = [section("a", url), section("b", url, "AllowInternal=yes")]
    pacer.configure("".join([*sections, section("c", "http://localhost:1")]))
    assert [row["public_only"] for row in pacer.json("webhooks")] == [True, False, False]


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("Events=quota", "quota.*"),
        ("Rate=fast", "10/s"),
        ("Rate=0/s", "1/m"),
        ("OldSecret=x", "24"),
    ],
)
def test_a_mistake_is_named_with_its_line(pacer, line, complaint):
    pacer.configure(section("billing", "http://localhost:1", line))
    error = pacer("webhooks", status=2).stderr
    assert "pacer.conf:5" in error and complaint in error


@pytest.mark.slow
def test_nothing_is_lost_to_a_moody_receiver_and_a_killed_daemon(bare, server):
    total, dice, accepted = 10_000, random.Random(4), []

    def answer(request):
        roll = dice.random()
        if roll < 0.0003:
            time.sleep(1.2)  # Past the timeout.
            return HANG_UP
        if roll < 0.0006:
            return 429, "", {"Retry-After": 1}
        if roll < 0.02:
            return dice.choice([500, 500, 429, HANG_UP])
        accepted.append((request.json["id"], request.headers["webhook-id"]))
        return 200

    server.answer = answer
    bare("init")
    delays = "[Delivery]\nFirstRetryDelay=10ms\nLongestRetryDelay=50ms\n"
    subscribe(bare, section("moody", server.url, "Timeout=1s"), delays)
    record(bare, total)
    in_flight = []
    for point in (1500, 4000, 7000):
        daemon = bare.serve()
        until(lambda point=point: len(accepted) >= point)
        daemon.kill()
        in_flight += bare.sql("SELECT data FROM pacer_outbox WHERE state = 'sending'")
    bare.serve()
    until(lambda: len(accepted) >= total)
    until(lambda: states(bare)["moody"][1] == 0)

    assert sorted(event for event, _ in set(accepted)) == list(range(1, total + 1))
    assert bare.sql("SELECT state, count(*) FROM pacer_outbox GROUP BY 1") == [("sent", total)]
    # On a busy machine an answer can also come too late to be heard.
    unheard = bare.sql(
        """SELECT data FROM pacer_outbox JOIN pacer_outbox_attempts ON message = key
        WHERE answer LIKE '%timed out%'"""
    )
    repeated = {event for (event, _), times in Counter(accepted).items() if times > 1}
    assert repeated <= {json.loads(data)["id"] for (data,) in in_flight + unheard}
    assert 0 < len(in_flight) <= 3 * 64


def test_a_removed_subscribers_backlog_is_no_problem_and_goes_when_it_returns(pacer, server):
    subscribe(pacer, section("a", server.url))
    server.answer = lambda request: 503
    record(pacer, 3)
    pacer("tick")
    assert "webhook:a is down" in pacer.problems()
    subscribe(pacer)
    pacer("doctor")
    assert (pacer.problems(), pacer.json("outbox", "--state", "waiting")) == ("", [])
    record(pacer)
    server.answer = lambda request: 200
    server.requests.clear()
    subscribe(pacer, section("a", server.url))
    assert len({request.json["id"] for request in server.requests}) == len(server.requests) == 4
