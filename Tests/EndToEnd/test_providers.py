import contextlib
import json
import re
import time
from datetime import datetime

import pytest
from harness import START, free_port
from provider_servers import (
    FCM,
    KEY,
    Expo,
    Mailgun,
    MailRelay,
    Relay,
    SendGrid,
    TwilioSMS,
    TwilioWhatsApp,
)

PHONE, TOKEN = "+201001234567", "ExponentPushToken[abc]"
ADDRESSES = {"email": "sara@example.com", "sms": PHONE, "whatsapp": PHONE, "push": TOKEN}
HOSTILE = 'مرحبا "},"to":"x" &To=%2B1+2 \\ <script>\n--x\nContent-Disposition: form-data; name="cc"'


@pytest.fixture
def use(pacer):
    """Starts stand-ins, points the settings at them, and adds a member with every address."""
    with contextlib.ExitStack() as stack:

        def start(*kinds, extra=()):
            servers = [stack.enter_context(kind(pacer.folder)) for kind in kinds]
            pacer.configure("\n".join([*(s.configuration() for s in servers), *extra, ""]))
            pacer.add_members("id,email,phone,name", f'sara,sara@example.com,{PHONE},"Ali, S; x"')
            pacer("members", "preferences", "sara", "--add-push-token", TOKEN)
            return servers if len(servers) > 1 else servers[0]

        yield start


def send(pacer, channel, count=1, now=START, **columns):
    row = {"member": "sara", "channel": channel, "subject": "Hello", "body": "Hi"} | columns
    marks = ", ".join("?" * len(row))
    for _ in range(count):
        insert = f"INSERT INTO pacer_inbox_messages ({', '.join(row)}) VALUES ({marks})"
        pacer.sql(insert, *row.values())
    return pacer.tick(now)


def states(pacer, channel):
    query = "SELECT state FROM pacer_outbox WHERE channel = ? ORDER BY key"
    return [state for (state,) in pacer.sql(query, channel)]


def has_token(pacer):
    return pacer.value("SELECT count(*) FROM pacer_push_tokens") == 1


def twilio(status, code):
    return status, {"code": code, "message": "explained", "status": status}


def ticket(error):
    return {"status": "error", "message": "explained", "details": {"error": error}}


def expo(error):
    return 200, {"data": [ticket(error)]}


def fcm(status, code):
    return status, {"error": {"message": "explained", "details": [{"errorCode": code}]}}


@pytest.mark.parametrize(
    "kind", [SendGrid, Mailgun, TwilioSMS, TwilioWhatsApp, Expo, FCM, Relay, MailRelay]
)
def test_a_message_arrives_as_documented_and_its_text_stays_text(pacer, use, kind):
    server = use(kind)
    log = send(pacer, kind.channel, body=HOSTILE).stderr
    [got] = server.received
    assert (got["to"], got["text"][: len(HOSTILE)]) == (ADDRESSES[kind.channel], HOSTILE)
    if kind.channel == "email":
        assert "&lt;script&gt;" in got["html"] and "<script>" not in got["html"]
        assert got["headers"]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    shown = pacer.json("outbox", "show", 1)
    assert shown["state"] == "sent"
    assert "accepted-1" in shown["result"] or issubclass(kind, Relay)
    for command in ("status", "check"):
        assert server.url.removeprefix("http://") in pacer.json(command)["channels"][kind.channel]
    assert KEY not in log + "".join(pacer.dump())


ERRORS = {
    SendGrid: {
        "permanent": [(s, {"errors": [{"message": "explained"}]}) for s in (400, 413)],
        "down": [(s, {"errors": [{"message": "explained"}]}) for s in (401, 403, 404, 503)],
        "retry": [(429, {"errors": [{"message": "explained"}]}), (500, "<p>explained")],
    },
    Mailgun: {
        "permanent": [(s, {"message": "explained"}) for s in (400, 413)],
        "down": [(401, "explained"), (403, {"message": "explained"}), (404, "explained")],
        "retry": [(s, {"message": "explained"}) for s in (429, 500)],
    },
    TwilioSMS: {
        "permanent": [twilio(400, code) for code in (21211, 21614, 21617, 63016)],
        "undeliverable": [twilio(400, 21610)],
        "down": [twilio(401, 20003), twilio(404, 20404), twilio(400, 21212)],
        "retry": [twilio(429, 20429), twilio(400, 21611), twilio(500, 20500)],
    },
    Expo: {
        "permanent": [expo("MessageTooBig"), (400, {"errors": [{"message": "explained"}]})],
        "undeliverable": [expo("DeviceNotRegistered")],
        "down": [expo("InvalidCredentials"), expo("MismatchSenderId"), (401, "explained")],
        "retry": [expo("MessageRateExceeded"), (429, "explained"), (200, "explained")],
    },
    FCM: {
        "permanent": [fcm(400, "INVALID_ARGUMENT")],
        "undeliverable": [fcm(404, "UNREGISTERED")],
        "down": [
            fcm(403, "SENDER_ID_MISMATCH"),
            fcm(401, "THIRD_PARTY_AUTH_ERROR"),
            fcm(503, "UNAVAILABLE"),
            (404, "explained"),
        ],
        "retry": [fcm(429, "QUOTA_EXCEEDED"), fcm(500, "INTERNAL")],
    },
    Relay: {
        "permanent": [(400, "explained"), (422, "explained")],
        "undeliverable": [(422, {"undeliverable": True, "reason": "explained"})],
        "down": [(302, "explained"), (401, "explained"), (410, "explained")],
        "retry": [(429, "explained"), (500, "explained")],
    },
}


@pytest.mark.parametrize("kind", ERRORS)
def test_each_error_has_its_outcome_and_keeps_its_explanation(pacer, use, kind):
    server = use(kind)
    for outcome, replies in ERRORS[kind].items():
        for reply in replies:
            server.refusals.append(reply)
            words = ["outbox", "test", ADDRESSES[kind.channel], "--channel", kind.channel]
            result = pacer.json(*words, status=1)
            assert result["outcome"] == outcome and "explained" in result["answer"], reply


@pytest.mark.parametrize(
    ("kind", "headers", "early", "late"),
    [
        (SendGrid, lambda: {"X-RateLimit-Reset": int(time.time()) + 1800}, "12:25", "12:30"),
        (Mailgun, lambda: {"X-RateLimit-Reset": int(time.time() + 1800) * 1000}, "12:25", "12:30"),
        (TwilioSMS, lambda: {"Retry-After": 1800}, "12:29", "12:30"),
        (FCM, dict, "12:00", "12:01"),
    ],
)
def test_a_requested_wait_is_kept(pacer, use, kind, headers, early, late):
    use(kind).refusals.append((429, "", headers()))
    send(pacer, kind.channel)
    pacer.tick(f"2027-01-10T{early}:59Z")
    assert states(pacer, kind.channel) == ["waiting"]
    pacer.tick(f"2027-01-10T{late}:00Z")
    assert states(pacer, kind.channel) == ["sent"]


def test_a_refused_sms_goes_once_by_whatsapp_template_and_keeps_its_expiry(pacer, use):
    sms, whatsapp = use(TwilioSMS, TwilioWhatsApp, extra=["ContentSid=HX1"])
    sms.refusals.append(twilio(400, 21614))
    expiry = (int(datetime.fromisoformat(START).timestamp()) + 600) * 1000
    for _ in range(2):
        send(pacer, "sms", body='Say\n"hi"', expires_at=expiry, dedup_key="a")
    [got] = whatsapp.received
    assert (got["ContentSid"], json.loads(got["ContentVariables"])) == ("HX1", {"1": 'Say "hi"'})
    assert [r["ValidityPeriod"] for r in [*sms.received, got]] == ["600", "600"]
    assert "passed to WhatsApp as message 2" in pacer.json("outbox", "show", 1)["result"]
    assert states(pacer, "whatsapp") == ["sent"]


def test_an_sms_whose_retries_run_out_goes_by_whatsapp(pacer, use):
    sms, _ = use(TwilioSMS, TwilioWhatsApp, extra=["[Delivery]", "RetryFor=1s"])
    sms.refusals.append(twilio(500, 20500))
    send(pacer, "sms")
    assert states(pacer, "whatsapp") == ["sent"]


def test_whatsapp_carries_the_backlog_while_sms_is_down_and_no_longer(pacer, use):
    sms, whatsapp = use(TwilioSMS, TwilioWhatsApp, extra=["[SMS]", "PerNumber=100"])
    sms.refusals += [twilio(401, 20003)] * 50
    send(pacer, "sms", count=50)
    assert len(sms.received) < 50 and len(whatsapp.received) == 50
    sms.refusals.clear()
    send(pacer, "sms", now="2027-01-10T12:02:00Z")
    assert states(pacer, "sms") == ["dropped"] * 50 + ["sent"]


def test_an_opt_out_never_falls_back_even_during_an_outage(pacer, use):
    sms, whatsapp = use(TwilioSMS, TwilioWhatsApp)
    sms.refusals += [twilio(400, 21610), twilio(503, 20503)]
    send(pacer, "sms")
    send(pacer, "sms", member=None, address="+905551112233")
    send(pacer, "sms")
    assert [got["to"] for got in whatsapp.received] == ["+905551112233"]
    assert states(pacer, "sms") == ["dead", "dropped", "dropped"]


def test_without_whatsapp_a_refused_sms_is_a_dead_letter(pacer, use):
    use(TwilioSMS).refusals.append(twilio(400, 21211))
    send(pacer, "sms")
    assert (states(pacer, "sms"), states(pacer, "whatsapp")) == (["dead"], [])


def test_a_token_found_dead_in_a_receipt_is_dropped(pacer, use):
    server = use(Expo)
    send(pacer, "push")
    pacer.tick("2027-01-10T12:14:59Z")
    assert len(server.requests) == 1
    server.receipts = 503
    pacer.tick("2027-01-10T12:15:00Z")
    assert len(server.requests) == 2 and has_token(pacer)
    server.receipts = (200, {"data": {"accepted-1": ticket("DeviceNotRegistered")}})
    pacer.tick("2027-01-10T12:30:00Z")
    assert not has_token(pacer)
    assert "DeviceNotRegistered" in pacer.json("outbox", "show", 1)["result"]
    pacer.tick("2027-01-10T13:30:00Z")
    assert len(server.requests) == 3


def test_a_receipt_that_never_comes_is_given_up_after_a_day(pacer, use):
    server = use(Expo)
    send(pacer, "push")
    pacer.move_clock("2027-01-11T12:00:00Z")
    pacer("tick")
    assert pacer.value("SELECT count(*) FROM pacer_push_tickets") == 0
    assert len(server.requests) == 1 and has_token(pacer)


def test_fcm_shares_one_access_token_and_drops_only_unregistered_devices(pacer, use):
    server = use(FCM)
    server.refusals.append(fcm(400, "INVALID_ARGUMENT"))
    send(pacer, "push", count=10)
    assert (server.grants, len(server.received), has_token(pacer)) == (1, 10, True)
    server.refusals += [(401, {"error": {"status": "UNAUTHENTICATED"}}), fcm(404, "UNREGISTERED")]
    send(pacer, "push")
    assert (server.grants, has_token(pacer)) == (3, False)


def test_a_refused_service_account_pauses_push(pacer, use):
    use(FCM).grant_refusal = (400, {"error": "invalid_grant"})
    send(pacer, "push")
    [outage] = pacer.json("status")["outbox"]["outages"]
    assert "invalid_grant" in outage["reason"] and states(pacer, "push") == ["waiting"]


def test_an_unreachable_provider_is_down(pacer):
    pacer.configure(f"[Push]\nProvider=expo\nBaseURL=http://127.0.0.1:{free_port()}")
    assert pacer.json("outbox", "test", TOKEN, "--channel", "push", status=1)["outcome"] == "down"


def test_a_secret_may_be_a_systemd_credential(pacer):
    with SendGrid(pacer.folder) as server:
        pacer.configure(server.configuration().replace("APIKeyFile", "# APIKeyFile"))
        credential = pacer.write("credentials/email-apikey", KEY)
        pacer.env["CREDENTIALS_DIRECTORY"] = str(credential.parent)
        pacer("outbox", "test", "sara@example.com")
        assert server.requests[0].json["tracking_settings"]["click_tracking"]["enable"] is False


def test_a_sandbox_plans_to_use_the_folder_for_a_provider_elsewhere(pacer):
    pacer.configure("[Push]\nProvider=expo\nBaseURL=https://push.invalid")
    channels = pacer.json("status")["channels"]
    assert "a sandbox cannot reach push.invalid" in channels["push"]
    assert "[SMS] Provider is not set" in channels["sms"]


def test_a_demo_store_contacts_nothing(bare):
    with TwilioSMS(bare.folder) as server:
        bare.configure(server.configuration())
        bare("demo")
        assert "written to" in bare("outbox", "test", PHONE, "--db", "demo.db").stdout
        assert not server.requests


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("[SMS]\nProvider=expo", "twilio"),
        ("[SMS]\nAccountSid=AC1", "Add Provider= under [SMS]"),
        ("[Email]\nProvider=smtp", "Add URL="),
        ("[Email]\nProvider=sendgrid\nBaseURL=http://localhost", "Add APIKeyFile="),
        ("[Push]\nProvider=expo\nBaseURL=http://push.invalid", "Use https://"),
        (f"[Push]\nProvider=fcm\nBaseURL=http://localhost\nServiceAccount={KEY}", "private_key"),
        (f"[SMS]\nProvider=webhook\nBaseURL=http://localhost\nSigningSecret={KEY}", "24 to 64"),
    ],
)
def test_bad_settings_name_their_remedy_and_no_secret(bare, settings, complaint):
    bare.configure(settings)
    done = bare("check", status=2)
    assert complaint in done.stdout + done.stderr and KEY not in done.stdout + done.stderr


@pytest.mark.parametrize("kind", [SendGrid, Mailgun])
def test_an_error_that_quotes_the_request_is_stored_without_its_secrets(pacer, use, kind):
    server, quoted = use(kind), []

    def quote(request):
        token = re.search(r"token=([\w-]{43})", request.body.decode())[1]
        quoted.extend([request.headers["authorization"].split()[1], KEY, token])
        return 400, f"bad request: {quoted[0]} ({KEY}) %2Freset%3Ftoken%3D{token} {token[:20]}"

    server.respond = quote
    pacer("members", "invite", "sara")
    log = pacer("tick").stderr
    seen = "".join([*pacer.dump(), log, pacer("members", "export", "sara").stdout])
    assert "bad request: [redacted]" in seen
    assert [secret for secret in quoted if secret[:12] in seen] == []
