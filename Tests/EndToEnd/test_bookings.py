"""Coaches' slots and members' calls, on the fake clock. It starts on Sunday 10 January."""

from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def studio(site):
    site.join("selin", role="coach", timezone="Africa/Cairo")
    for id in ("sara", "omar"):
        site.join(id, coach="selin")
    set_hours(site, "mon 10:00-11:00")
    return site


def set_hours(site, hours, **options):
    return site.service.put("/v1/members/selin/availability", {"hours": hours}, **options)


def slots(site, day=""):
    items = site.service.get("/v1/members/sara/slots")["items"]
    return {s["starts_at"][5:16]: s["id"] for s in items if s["starts_at"][5:].startswith(day)}


def book(site, start, member="sara", **options):
    body = {"slot": slots(site)[start]}
    return site.service.post(f"/v1/members/{member}/bookings", body, **options)


def decide(site, booking, verb, body=None, **options):
    return site.service.post(f"/v1/bookings/{booking['id']}/{verb}", body, **options)


def calls_used(site):
    return site.pacer.value("SELECT calls_used FROM pacer_view_quotas WHERE member = 'sara'")


def test_a_call_is_approved_reminded_of_completed_and_rated(studio):
    booking = book(studio, "01-11T08:00")
    assert booking["ends_at"] == "2027-01-11T08:15:00Z"
    assert len(studio.sent("booking-update")) == 2
    assert book(studio, "01-18T08:00", expect=429)["code"] == "quota_exceeded"
    studio.sign_in("sara").post(f"/v1/bookings/{booking['id']}/approve", expect=403)
    studio.sign_in("omar").post(f"/v1/members/me/bookings/{booking['id']}/cancel", expect=404)
    studio.sign_in("selin").post(f"/v1/bookings/{booking['id']}/approve")
    studio.travel("2027-01-11T06:59:59.999Z")
    assert studio.sent("booking-reminder") == []
    studio.travel("2027-01-11T07:00:00Z")
    assert len(studio.sent("booking-reminder")) == 2
    assert decide(studio, booking, "complete", expect=409)["code"] == "call_not_started"
    studio.travel("2027-01-11T08:00:00Z")
    cancel = f"/v1/members/sara/bookings/{booking['id']}/cancel"
    assert studio.service.post(cancel, expect=409)["code"] == "call_started"
    decide(studio, booking, "complete")
    decide(studio, booking, "complete")
    assert (len(studio.pacer.events("rating.prompted")), calls_used(studio)) == (1, 1)


def test_each_way_of_getting_the_call_back(studio):
    decide(studio, book(studio, "01-11T08:00"), "reject")
    booking = book(studio, "01-11T08:00")
    studio.service.post(f"/v1/members/sara/bookings/{booking['id']}/cancel")
    book(studio, "01-11T08:00")
    studio.travel("2027-01-11T07:59:59.999Z")
    assert (studio.pacer.events("booking.expired"), calls_used(studio)) == ([], 1)
    studio.travel("2027-01-11T08:00:00Z")
    assert (len(studio.pacer.events("booking.expired")), calls_used(studio)) == (1, 0)
    for start, absent, used in [("01-11T08:30", "coach", 0), ("01-18T08:00", "member", 1)]:
        booking = decide(studio, book(studio, start), "approve")
        studio.travel(booking["starts_at"])
        decide(studio, booking, "no-show", {"absent": absent})
        assert calls_used(studio) == used


def test_a_call_counts_in_the_period_in_which_it_falls(studio):
    studio.service.put(
        "/v1/members/sara/subscription", {"tier": "premium", "renews_at": "2027-02-01"}
    )
    studio.service.delete("/v1/members/sara/subscription")
    booking = book(studio, "02-01T08:00")
    assert book(studio, "02-01T08:30", expect=429)["resets_at"] == "2027-03-01T00:00:00Z"
    assert calls_used(studio) == 0
    studio.travel("2027-02-01T00:00:00Z")
    assert calls_used(studio) == 1
    decide(studio, booking, "reject")
    assert calls_used(studio) == 0


def test_after_a_long_outage_calls_are_in_the_right_period_and_nothing_stale_is_sent(studio):
    decide(studio, book(studio, "02-01T08:00"), "approve")
    book(studio, "02-01T08:30", member="omar")
    studio.daemon.stop()
    pacer = studio.pacer
    pacer.tick("2027-06-01T12:00:00Z")
    assert pacer.value("SELECT sum(calls) FROM pacer_quota_history") == 1
    assert calls_used(studio) == 0
    assert [e["due_at"] for e in pacer.events("booking.expired")] == ["2027-02-01T08:30:00Z"]
    assert "booking-reminder" not in [e["data"]["kind"] for e in pacer.events("message.sent")]
    assert len(pacer.json("bookings", "slots", "selin")) == 8


def test_of_two_members_racing_for_the_last_place_one_gets_it(studio):
    body = {"slot": slots(studio)["01-11T08:00"]}

    def ask(member):
        return studio.service.post(f"/v1/members/{member}/bookings", body, expect=None).status

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(ask, ["sara", "omar"])) == [201, 409]
    assert "01-11T08:00" not in slots(studio)


def test_slots_grow_at_the_coachs_midnight(studio):
    studio.travel("2027-01-10T21:59:59.999Z")
    assert slots(studio, "02-08") == {}
    studio.travel("2027-01-10T22:00:00Z")
    assert len(studio.pacer.events("slots.added")) == 1
    assert list(slots(studio, "02-08")) == ["02-08T08:00", "02-08T08:30"]


def test_slots_follow_cairos_missing_midnight_and_repeated_hour(studio):
    set_hours(studio, "thu 23:00-24:00, fri 00:00-02:00")
    studio.pacer.move_clock("2027-04-29T00:00:00Z")
    assert [s[6:] for s in slots(studio, "04-29")] == ["21:00", "21:30", "22:00", "22:30"]
    studio.pacer.move_clock("2027-10-28T00:00:00Z")
    assert len(slots(studio, "10-28")) == 8


def test_edits_and_a_move_keep_what_is_booked(studio):
    booking = book(studio, "01-11T08:00")
    set_hours(studio, "Monday 10:15 - 11:15")
    assert list(slots(studio, "01-11")) == ["01-11T08:45"]
    studio.service.patch("/v1/members/selin", {"timezone": "Europe/Istanbul"})
    assert list(slots(studio, "01-11")) == ["01-11T07:15"]
    assert decide(studio, booking, "reject")["starts_at"] == "2027-01-11T08:00:00Z"
    assert list(slots(studio, "01-11")) == ["01-11T07:15", "01-11T07:45"]
    for hours in ["", "mon", "mon 22:00-22:00", "mon 9:00-11:00, mon 10:00-12:00", "mon 9:00-9:10"]:
        set_hours(studio, hours, expect=(400, 422))
