"""Billing's reports in their own order, and the warnings before a lapse or a yearly renewal."""

import itertools

import pytest

SUBSCRIPTION = "/v1/members/layla/subscription"


def counts(site, type):
    return len(site.pacer.events(f"subscription.{type}")), len(site.sent(f"subscription-{type}"))


def test_reports_give_the_same_result_in_any_order(site):
    reports = [
        {
            "tier": "premium",
            "paid_through": "2027-01-09T00:00Z",
            "reported_at": "2026-12-09T00:00Z",
        },
        {"tier": "freemium", "reported_at": "2026-12-20T00:00Z"},
        {
            "tier": "premium",
            "paid_through": "2027-02-09T00:00Z",
            "reported_at": "2027-01-09T00:00Z",
        },
    ]
    for number, order in enumerate(itertools.permutations(reports)):
        site.join(f"m{number}")
        for report in order:
            answer = site.service.put(f"/v1/members/m{number}/subscription", report)
        assert (answer["tier"], answer["next_tier"]) == ("premium", None)
        assert answer["paid_through"] == "2027-02-09T00:00:00Z"
        assert ("outdated" in answer.json) == (order[-1] is not reports[-1])


def test_a_refund_and_a_purchase_go_by_their_own_times(site):
    site.join("layla")
    site.service.post(f"{SUBSCRIPTION}/refund", {"reported_at": "2027-01-05T00:00Z"})
    bought = {"tier": "premium", "paid_through": "2027-02-04T00:00Z"}
    old = site.service.put(SUBSCRIPTION, bought | {"reported_at": "2027-01-04T00:00Z"})
    assert (old["tier"], old["outdated"]) == ("freemium", ["tier", "paid_through"])
    site.service.put(SUBSCRIPTION, bought | {"reported_at": "2027-01-07T00:00Z"})
    late = site.service.post(f"{SUBSCRIPTION}/refund", {"reported_at": "2027-01-05T00:00Z"})
    assert (late["tier"], late["outdated"]) == ("premium", ["tier"])
    ahead = site.service.put(
        SUBSCRIPTION, bought | {"reported_at": "2028-01-01T00:00Z"}, expect=400
    )
    assert ahead["code"] == "time_in_future"


def test_a_lapse_is_warned_of_two_days_before_unless_payment_comes(site):
    site.join("layla")
    site.service.put(SUBSCRIPTION, {"tier": "premium", "paid_through": "2027-01-20T12:00Z"})
    site.travel("2027-01-21T11:59:59.999Z")
    assert counts(site, "lapsing") == (0, 0)
    site.advance("1ms")
    assert counts(site, "lapsing") == (1, 1)
    assert "23 January 2027 at 12:00 (UTC)" in site.sent("subscription-lapsing")[0]["body"]

    for end in ("2027-02-01T12:00Z", "2027-03-01T12:00Z"):
        site.service.put(SUBSCRIPTION, {"paid_through": end})
    site.travel("2027-03-01T12:00Z")
    assert counts(site, "lapsing") == (1, 1)
    site.travel("2027-03-04T12:00Z")
    assert counts(site, "lapsing") == (2, 2)
    assert "No payment arrived for Premium" in site.sent("subscription-changed")[-1]["body"]


def test_a_yearly_renewal_is_warned_of_a_week_before_unless_it_is_cancelled(site):
    site.join("layla")
    site.join("omar")
    terms = {"tier": "premium", "cycle": "yearly", "renews_at": "2027-02-01T12:00Z"}
    for id in ("layla", "omar"):
        site.service.put(f"/v1/members/{id}/subscription", terms)
    site.service.delete("/v1/members/omar/subscription")
    site.travel("2027-01-25T11:59:59.999Z")
    assert counts(site, "renewing") == (0, 0)
    site.advance("1ms")
    assert counts(site, "renewing") == (1, 1)
    site.travel("2027-02-02T12:00Z")
    coming = site.pacer.json("explain", "layla")["upcoming"]
    assert "2028-01-25T12:00:00Z" in [deadline["due_at"] for deadline in coming]


def changes(site):
    return site.pacer.value("SELECT count(*) FROM pacer_events WHERE type GLOB 'subscription.*'")


def at(hour, **terms):
    return terms | {"reported_at": f"2027-01-10T{hour:02}:00Z"}


PAID = {"paid_through": "2027-02-10T00:00Z"}
STORIES = {
    "bought and cancelled": [at(9, tier="premium", **PAID), at(10, tier="freemium")],
    "upgraded and cancelled": [
        at(8, tier="premium"),
        at(9, tier="smart_premium"),
        at(10, tier="freemium"),
    ],
    "paid again": [at(9, tier="premium", **PAID), at(10, paid_through="2027-03-10T00:00Z")],
    "bought for a year": [at(9, tier="premium", cycle="yearly"), at(10, tier="premium")],
    "refunded": [at(8, tier="premium", **PAID), at(9), at(10, tier="freemium")],
    "refunded at once": [at(9, tier="premium"), at(9)],
    "bought again": [at(8, tier="smart_premium"), at(9), at(10, tier="premium", **PAID)],
}


@pytest.mark.parametrize("story", STORIES)
def test_every_order_and_repeat_ends_as_billings_own_order_does(site, story):
    ends = []
    for number, order in enumerate(itertools.permutations(STORIES[story])):
        site.join(f"m{number}")
        url = f"/v1/members/m{number}/subscription"
        for _ in range(2):
            events = changes(site)
            for report in order:
                if report.keys() == {"reported_at"}:
                    site.service.post(f"{url}/refund", report)
                else:
                    site.service.put(url, report)
        assert changes(site) == events
        ends.append(site.service.get(url).json)
    assert ends == [ends[0]] * len(ends)
    assert (ends[0]["tier"] == "freemium") == story.startswith("refunded")


def test_after_a_lapse_only_a_payment_brings_the_tier_back(site):
    site.join("layla")
    site.service.put(SUBSCRIPTION, at(9, tier="premium", paid_through="2027-01-12T00:00Z"))
    site.advance("9d")
    for hour in (9, 10):
        site.service.put(SUBSCRIPTION, at(hour, tier="premium", paid_through="2027-01-12T00:00Z"))
    assert len(site.pacer.events("subscription.upgraded")) == 1
    assert site.service.put(SUBSCRIPTION, at(11, **PAID))["tier"] == "premium"


def test_a_stated_tier_is_newer_than_an_old_report(site):
    site.join("layla", tier="premium")
    site.service.patch("/v1/members/layla", {"tier": "freemium"})
    assert site.service.put(SUBSCRIPTION, at(9, tier="premium"))["tier"] == "freemium"


def test_a_suspended_member_still_hears_of_a_renewal(site):
    site.join("layla")
    site.service.put(
        SUBSCRIPTION, {"tier": "premium", "cycle": "yearly", "renews_at": "2027-02-01"}
    )
    site.pacer("members", "suspend", "layla", "--reason", "Abuse")
    site.travel("2027-01-26T12:00Z")
    assert counts(site, "renewing") == (1, 1)
