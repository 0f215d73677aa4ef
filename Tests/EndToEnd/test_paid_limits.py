"""SMS and WhatsApp have caps, whichever feature sends."""

from collections import Counter

import pytest
from api_client import Site, twice

PHONE, ME = "+201001234567", "/v1/members/me"


def texts(site):
    return [m["to"] for m in site.sent() if m["channel"] in ("sms", "whatsapp")]


def text(site, number, times=1, channel="sms"):
    site.pacer.insert("messages", times, address=number, channel=channel, subject="Hi", body="Hi")


def test_a_loop_of_changes_reaches_few_foreign_numbers(site):
    site.service.post("/v1/members", {"phone": PHONE})
    member = site.sign_in_by_code(PHONE)
    for n in range(60):
        member.patch(ME, {"phone": f"+8821600000{n:02}"}, expect=None)
        site.sent()
        member.post("/v1/auth/password", twice(f"password {n}"))
    counts = Counter(texts(site))
    assert (counts.pop(PHONE), sum(counts.values())) == (10, 5)


def test_a_number_gets_five_codes_an_hour_whoever_has_it(site):
    for n, id in enumerate("abcd"):
        site.join(id, phone=PHONE)
        for _ in range(5):
            site.anyone.post("/v1/auth/phone/code", {"phone": PHONE}, expect=None)
            site.sent()
        site.service.patch(f"/v1/members/{id}", {"phone": f"+90532123456{n}"})
        site.sign_in(id).patch(ME, {"phone": PHONE}, expect=429)
    assert texts(site) == [PHONE] * 5


def test_both_channels_share_a_numbers_cap_and_leave_room_for_a_code(site):
    site.join("layla", phone=PHONE)
    text(site, PHONE, 6)
    text(site, PHONE, 6, "whatsapp")
    text(site, "+905321234567")
    assert Counter(texts(site)) == {PHONE: 9, "+905321234567": 1}
    site.sign_in_by_code(PHONE)
    site.advance("59m59s")
    assert texts(site).count(PHONE) == 10
    site.advance("1s")
    assert texts(site).count(PHONE) == 13


def test_the_daily_cap_holds_messages_and_alerts_once(pacer):
    pacer.configure("[SMS]\nPerDay=3\n[Delivery]\nAdminEmail=ops@example.com\n")
    site = Site(pacer)
    for n in range(5):
        text(site, f"+20100123456{n}")
        site.sent()
    site.travel("2027-01-10T23:59:59Z")
    assert (len(texts(site)), len(site.sent("paid-cap"))) == (3, 1)
    assert "2 messages held by the daily cap of 3" in pacer.problems()
    assert 'pacer_stuck{reason="cap"} 2' in site.anyone.get("/metrics").text
    site.advance("1s")
    assert (len(texts(site)), pacer.problems()) == (5, "")


def test_raising_the_daily_cap_frees_both_channels(pacer):
    pacer.configure("[SMS]\nPerDay=1\n")
    for n, channel in enumerate(["sms", "sms", "whatsapp", "whatsapp"]):
        pacer.insert("messages", address=f"+20100123456{n}", channel=channel, subject="a", body="b")
    pacer("tick")
    for cap, held in (("2", 2), ("4", 0)):
        pacer.env["PACER_SMS_PER_DAY"] = cap
        assert "held by the daily cap" in pacer.problems()
        pacer("tick")
        assert len(pacer.json("outbox", "--state", "waiting")) == held
    assert pacer.problems() == ""


@pytest.mark.parametrize(
    ("countries", "allowed"),
    [("EG, sa", ["+201001234567"]), ("US +90", ["+12025550123", "+905321234567"])],
)
def test_only_the_listed_countries_are_sent_to(pacer, countries, allowed):
    pacer.configure(f"[SMS]\nCountries={countries}\n")
    site = Site(pacer)
    for number in (PHONE, "+12025550123", "+18765550123", "+905321234567"):
        text(site, number)
    text(site, "+882160000001", channel="whatsapp")
    assert sorted(texts(site)) == allowed
    assert "Countries" in pacer.json("outbox", "--state", "dropped")[0]["result"]


@pytest.mark.parametrize("country", ["UK", "+999"])
def test_an_unknown_country_is_named(pacer, country):
    pacer.configure(f"[SMS]\nCountries={country}\n")
    done = pacer("check", status=2)
    assert f"'{country}' is not a country" in done.stdout + done.stderr
