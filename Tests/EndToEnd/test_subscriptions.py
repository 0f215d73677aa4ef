"""Tier changes, renewals and lapses, on the fake clock."""

import pytest
from api_client import Site
from harness import START, Pacer

PATH = "/v1/members/sara/subscription"


def subscription(pacer, *words):
    return pacer.json("members", "subscription", "sara", *words)


def renewals(pacer):
    return [event["due_at"] for event in pacer.events("subscription.renewed")]


def add_sara(pacer, renews, tier="premium"):
    row = f"sara,sara@example.com,Africa/Cairo,{tier},{renews}"
    pacer.add_members("id,email,timezone,tier,renews", row)


def test_a_member_lowers_their_tier_at_the_renewal_and_only_a_key_raises_it(site):
    site.join("sara")
    sara = site.sign_in("sara")
    sara.put(PATH, {"tier": "premium"}, expect=403)
    assert site.service.put(PATH, {"tier": "premium"})["renews_at"] == "2027-02-10T12:00:00Z"
    sara.put(PATH, {"paid_through": "2030-01-01T00:00:00Z"}, expect=403)
    assert sara.delete(PATH)["next_tier"] == "freemium"
    assert len(site.sent("subscription-ending")) == 1
    assert site.service.put(PATH, {"tier": "smart_premium"})["next_tier"] is None
    site.advance("6m")
    assert sara.delete(PATH, expect=403)["code"] == "recent_sign_in_required"
    site.sign_in("sara").put(PATH, {"tier": "premium"})
    site.travel("2027-02-10T11:59:59.999Z")
    assert site.service.get(PATH)["tier"] == "smart_premium"
    site.travel("2027-02-10T12:00:00Z")
    assert site.pacer.sql("SELECT tier, next_tier FROM pacer_view_subscriptions") == [
        ("premium", None)
    ]
    assert site.pacer("audit", "--json").stdout.count("subscription.edit") == 4


def test_day_31_returns_after_short_months_and_a_long_outage(pacer):
    add_sara(pacer, "2027-01-31T09:00:00Z")
    pacer.tick("2027-01-31T08:59:59.999Z")
    assert renewals(pacer) == []
    pacer.tick("2027-02-01T00:00:00Z")
    add_sara(pacer, "2027-02-28T09:00:00Z")
    pacer.tick("2028-03-31T09:00:00Z")
    days = [time[:10] for time in renewals(pacer)]
    assert days[:4] == ["2027-01-31", "2027-02-28", "2027-03-31", "2027-04-30"]
    assert days[13:] == ["2028-02-29", "2028-03-31"]


def test_a_yearly_29_february_returns_in_leap_years(pacer):
    add_sara(pacer, "2028-02-29T00:00:00Z")
    subscription(pacer, "--cycle", "yearly")
    pacer.tick("2032-03-01T00:00:00Z")
    assert [time[5:10] for time in renewals(pacer)] == ["02-29", "02-28", "02-28", "02-28", "02-29"]


def test_a_local_date_survives_a_missing_midnight_and_a_move(pacer):
    add_sara(pacer, "2027-04-30")
    pacer.add_members("id,timezone", "sara,Asia/Tokyo")
    pacer.tick("2027-06-01T00:00:00Z")
    assert renewals(pacer) == ["2027-04-29T22:00:00Z", "2027-05-29T21:00:00Z"]


def test_an_import_gives_a_period_but_no_renewal_or_mail(pacer):
    add_sara(pacer, "2020-03-31T00:00:00Z")
    add_sara(pacer, "2020-03-31T00:00:00Z", tier="smart_premium")
    pacer.tick(START)
    terms = subscription(pacer)
    assert (terms["started_at"][:10], terms["renews_at"][:10]) == ("2026-12-31", "2027-01-31")
    assert renewals(pacer) == []
    assert pacer.json("outbox") == []


def test_a_tier_lapses_three_days_after_what_was_paid_for(pacer):
    add_sara(pacer, "2027-03-01")
    subscription(pacer, "--paid-through", "2027-01-11T00:00:00Z")
    subscription(pacer, "--paid-through", "2027-01-20T00:00:00Z")
    assert subscription(pacer, "--now", "2027-01-22T23:59:59.999Z")["tier"] == "premium"
    assert subscription(pacer, "--now", "2027-01-23T00:00:00Z")["tier"] == "freemium"
    assert [e["data"]["cause"] for e in pacer.events("subscription.downgraded")] == ["lapse"]


def test_a_refund_ends_it_at_once_with_the_unused_share(pacer):
    add_sara(pacer, "", tier="freemium")
    subscription(pacer, "--tier", "premium")
    ended = subscription(pacer, "--refund", "--now", "2027-01-18T06:00:00Z")
    assert (ended["tier"], ended["unused_share"]) == ("freemium", 0.75)
    assert pacer.events("subscription.downgraded")[0]["data"]["unused_share"] == 0.75
    assert "no paid tier" in pacer("members", "subscription", "sara", "--refund", status=2).stderr


def after_coinciding_deadlines(folder, first):
    """A downgrade, a quota reset and a plan refresh, all at the start of February."""
    due, late = "2027-02-01T00:00:00Z", "2027-02-08T00:00:00Z"
    folder.mkdir()
    pacer = Pacer(folder)
    pacer("init", "--sandbox", "--now", "2027-01-18T09:00:00Z")
    pacer.add_members(
        "id,email,tier,renews,gender,goal,location,age,weight,height,experience,days",
        f"sara,sara@example.com,premium,{due},female,build muscle,gym,30,60,165,beginner,3",
    )
    pacer("tick")
    subscription(pacer, "--tier", "freemium")
    if first == "daemon":
        try:
            Site(pacer).travel(late)
        finally:
            pacer.processes[0].stop()
    elif first == "tick":
        pacer.tick(late)
    state = pacer.json("members", "show", "sara", "--now", late)
    events = [(e["type"], e["data"]) for e in pacer.events(member="sara") if e["due_at"] == due]
    return [event for event in events if not event[0].startswith("message.")], state


@pytest.mark.parametrize("first", ["tick", "request"])
def test_deadlines_that_coincide_do_not_depend_on_who_comes_first(tmp_path, first):
    events, state = after_coinciding_deadlines(tmp_path / "daemon", "daemon")
    expected = ["subscription.downgraded", "quota.reset", "plan.refreshed"]
    assert [type for type, _ in events if type in expected] == expected
    assert state["tier"] == "freemium"
    assert after_coinciding_deadlines(tmp_path / first, first) == (events, state)


def test_a_new_cycle_with_a_date_keeps_the_start_of_the_running_period(pacer):
    add_sara(pacer, "")
    changed = subscription(pacer, "--renews", "2027-03-01", "--cycle", "yearly")
    assert (changed["started_at"], changed["unused_share"]) == (START, 1)
    assert changed["renews_at"] == "2027-02-28T22:00:00Z"


def test_the_audit_log_names_a_member_by_id_and_shows_what_changed(site):
    site.join("sara", tier="premium")
    site.sign_in("sara").delete(PATH)
    entry = site.pacer("audit").stdout.splitlines()[1]
    assert "member:sara" in entry and entry.endswith("next tier freemium")
