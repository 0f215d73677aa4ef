"""Billing's reports in their own order, and the warnings before a lapse or a yearly renewal."""

import itertools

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
