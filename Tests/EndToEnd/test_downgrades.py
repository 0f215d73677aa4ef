"""Perks follow the tier through time."""

import pytest

SARA = "/v1/members/sara"
RENEWAL = "2027-01-20T00:00:00Z"


@pytest.fixture
def site(site):
    site.join("selin", role="coach")
    site.join("sara", coach="selin")
    site.service.put(f"{SARA}/subscription", {"tier": "smart_premium", "renews_at": RENEWAL})
    site.service.put("/v1/members/selin/availability", {"hours": "mon-fri 10:00-10:30"})
    return site


def ask(client, tier, expect=200):
    return client.put(f"{SARA}/subscription", {"tier": tier}, expect=expect)


def book(site, *days):
    slots = site.service.get(f"{SARA}/slots")["items"]
    for slot in slots:
        if slot["starts_at"][5:10] in days:
            booking = site.service.post(f"{SARA}/bookings", {"slot": slot["id"]})
            site.service.post(f"/v1/bookings/{booking['id']}/approve")


def calls(site):
    query = (
        "SELECT state, (ends_at - starts_at) / 60000 FROM pacer_view_bookings ORDER BY starts_at"
    )
    return site.pacer.sql(query)


def test_a_member_cannot_withdraw_billings_cancellation(site):
    site.service.delete(f"{SARA}/subscription")
    sara = site.sign_in("sara")
    sara.delete(f"{SARA}/subscription")
    for tier in ("smart_premium", "premium"):
        ask(sara, tier, expect=403)
    site.advance("400d", jump=True)
    assert site.service.get(SARA)["tier"] == "freemium"


def test_a_member_withdraws_their_own_change_as_far_as_billing_allows(site):
    sara = site.sign_in("sara")
    ask(sara, "freemium")
    assert ask(sara, "smart_premium")["next_tier"] is None
    ask(site.service, "premium")
    ask(sara, "freemium")
    ask(sara, "smart_premium", expect=403)
    assert ask(sara, "premium")["next_tier"] == "premium"
    assert ask(site.service, "smart_premium")["next_tier"] is None


def test_calls_past_a_downgrade_are_cancelled_or_shortened_with_notice(site):
    book(site, "01-21", "01-22", "02-01", "02-02", "02-03", "02-04")
    site.service.delete(f"{SARA}/subscription")
    site.travel("2027-01-19T23:59:59.999Z")
    assert calls(site) == [("approved", 25)] * 6
    site.travel(RENEWAL)
    kept, cancelled = ("approved", 15), ("cancelled", 25)
    assert calls(site) == [kept, cancelled, kept, cancelled, cancelled, cancelled]
    assert site.service.get(f"{SARA}/quota")["calls"]["used"] == 1
    assert sum("cancelled" in message["body"] for message in site.sent("booking-update")) == 8
    assert ["15 minutes" in m["body"] for m in site.sent("booking-shortened")] == [True] * 4


def test_a_refund_counts_the_calls_already_had_and_an_admins_extras(site):
    book(site, "01-11", "01-13", "01-14")
    site.pacer("members", "grant", "sara", "calls", "1", "--for", "9d")
    site.travel("2027-01-12T00:00:00Z")
    site.service.post(f"{SARA}/subscription/refund")
    assert calls(site) == [("approved", 25), ("approved", 15), ("cancelled", 25)]


def test_a_repeated_request_does_not_open_a_locked_plan(site):
    site.join("omar")
    path, key = "/v1/members/omar/nutrition", {"Idempotency-Key": "first"}
    first = site.service.post(path, headers=key)
    site.advance("6d23h59m59s")
    assert site.service.post(path, headers=key).text == first.text
    site.advance("1s")
    assert site.service.post(path, headers=key, expect=403)["code"] == "nutrition_locked"
