"""Hours across midnight, single slots and time off. It starts at noon on Sunday 10 January."""

import pytest
from test_bookings import book, decide, set_hours, slots

PATH = "/v1/members/selin/availability"


@pytest.fixture
def studio(site):
    site.join("selin", role="coach", timezone="UTC")
    for id in ("sara", "omar"):
        site.join(id, coach="selin")
    edit(site, hours="mon 10:00-12:00", slot_minutes=60)
    return site


def edit(site, expect=200, **body):
    return site.service.put(PATH, body, expect=expect)


def starts(site, *days):
    return [start for start in slots(site) if start[:5] in days]


@pytest.mark.parametrize(
    "hours, first, second",
    [
        ("mon 22:30-02:00", "01-11", "01-12"),
        ("mon 22:30-24:00, tue 00:00-02:00", "01-11", "01-12"),
        ("sun 22:30-02:00", "01-17", "01-18"),
        ("sat 22:30-24:00, sun 00:00-02:00", "01-16", "01-17"),
    ],
)
def test_slots_cross_midnight(studio, hours, first, second):
    set_hours(studio, hours)
    found = [start for start in starts(studio, first, second) if start >= f"{first}T12"]
    assert found == [f"{first}T22:30", f"{first}T23:30", f"{second}T00:30"]


def test_last_nights_hours_keep_their_slots_after_midnight(studio):
    assert set_hours(studio, "mon 22:30-02:00")["hours"] == "mon 22:30-02:00"
    before = slots(studio, "01-12")
    studio.travel("2027-01-12T00:10:00Z")
    assert slots(studio, "01-12") == before
    assert book(studio, "01-12T00:30")["state"] == "pending"


def test_whole_days_in_a_row_each_start_at_midnight(studio):
    edit(studio, hours="mon-tue 00:00-24:00", slot_minutes=210)
    assert starts(studio, "01-12")[0] == "01-12T00:00"


def test_a_night_has_the_hours_that_the_clocks_give_it(studio):
    studio.service.patch("/v1/members/selin", {"timezone": "Africa/Cairo"})
    set_hours(studio, "thu 22:00-02:00")
    for day, count in (("04-29", 3), ("10-28", 5)):
        studio.pacer.move_clock(f"2027-{day}T00:00:00Z")
        assert len(slots(studio, day)) == count


def test_hours_may_touch_across_midnight_but_not_overlap(studio):
    for first, second in (("mon", "tue"), ("sat", "sun"), ("sun", "mon")):
        set_hours(studio, f"{first} 22:00-02:00, {second} 02:00-04:00")
        for other in (f"{second} 01:59-04:00", f"{first} 23:00-24:00"):
            answer = set_hours(studio, f"{first} 22:00-02:00, {other}", expect=(400, 422))
            assert "overlaps" in answer.text
    set_hours(studio, "mon 23:45-00:15", expect=(400, 422))
    set_hours(studio, "mon 23:30-24:00, tue 00:00-00:30")


def test_single_slots_are_added_displace_weekly_ones_and_are_removed(studio):
    added = ["2027-01-11 10:30", "2027-01-13 23:00-01:00"]
    assert edit(studio, add_slots=added[::-1] + added)["single_slots"] == added
    days = ("01-11", "01-13", "01-14")
    assert starts(studio, *days) == ["01-11T10:30", "01-13T23:00", "01-14T00:00"]
    book(studio, "01-13T23:00")
    assert edit(studio, remove_slots=added)["single_slots"] == []
    assert starts(studio, *days) == ["01-11T10:00", "01-11T11:00"]


def test_a_single_slot_waits_for_its_day_and_follows_the_coachs_zone(studio):
    studio.pacer("bookings", "hours", "selin", "off", "--add-slot", "2027-02-08T18:00")
    studio.travel("2027-01-10T23:59:59.999Z")
    assert slots(studio) == {}
    studio.travel("2027-01-11T00:00:00Z")
    assert list(slots(studio)) == ["02-08T18:00"]
    studio.service.patch("/v1/members/selin", {"timezone": "Asia/Riyadh"})
    assert list(slots(studio)) == ["02-08T15:00"]


def test_time_off_closes_slots_and_names_the_bookings_in_it(studio):
    edit(studio, capacity=2)
    slot = slots(studio)["01-18T10:00"]
    booking = decide(studio, book(studio, "01-18T10:00"), "approve")
    answer = edit(studio, add_time_off=["2027-01-12 to 2027-01-18", "2027-01-11 11:30-11:45"])
    assert answer["time_off"] == ["2027-01-11 11:30-11:45", "2027-01-12..2027-01-18"]
    assert answer["bookings_in_time_off"] == [booking.json]
    assert studio.pacer.json("bookings", "hours", "selin") == answer.json
    assert starts(studio, "01-11", "01-18") == ["01-11T10:00"]
    studio.service.post("/v1/members/omar/bookings", {"slot": slot}, expect=404)
    off = ("--remove-time-off", "2027-01-12..2027-01-18")
    assert studio.pacer.json("bookings", "hours", "selin", *off)["bookings_in_time_off"] == []
    assert slots(studio)["01-18T10:00"] == slot


def test_past_dates_are_cleared(studio):
    edit(
        studio, add_slots=["2027-01-11 23:00"], add_time_off=["2027-01-10 13:00..2027-01-11 09:00"]
    )
    studio.travel("2027-01-11T08:59:59.999Z")
    assert studio.service.get(PATH)["time_off"] == ["2027-01-10 13:00-09:00"]
    studio.travel("2027-01-11T09:00:00Z")
    assert studio.service.get(PATH)["time_off"] == []
    studio.travel("2027-01-12T00:00:00Z")
    assert studio.pacer.sql("SELECT single_slots, time_off FROM pacer_availability") == [
        ("[]", "[]")
    ]


def test_bad_dates_are_refused_with_their_reason_and_change_nothing(studio):
    before = edit(studio, add_slots=["2027-01-13 10:00"], add_time_off=["2027-01-14"]).json
    many = [
        f"2027-03-{day:02} {hour}:00-{hour}:30" for day in range(1, 11) for hour in range(10, 20)
    ]
    for field, values, reason in [
        ("add_slots", [""], "not a date"),
        ("add_slots", ["2027-01-12"], "a day or more"),
        ("add_slots", ["2027-01-09 10:00"], "has passed"),
        ("add_slots", ["2027-01-10 11:30"], "no room"),
        ("add_slots", ["2027-01-12 10:00-10:30"], "no room"),
        ("add_slots", ["2027-01-13 10:30"], "overlaps"),
        ("add_slots", ["2027-01-14 10:00"], "time off"),
        ("remove_slots", ["2027-01-11 10:00"], "not among"),
        ("add_time_off", ["2027-01-12 10:00"], "no end"),
        ("add_time_off", ["2027-01-13..2027-01-12"], "does not end after"),
        ("add_time_off", ["2027-01-13.."], "add_time_off"),
        ("add_time_off", ["2027-02-30"], "add_time_off"),
        ("add_time_off", [[]], "add_time_off"),
        ("add_time_off", ["2028-01-11"], "366 days"),
        ("add_time_off", many, "at most 100"),
    ]:
        assert reason in edit(studio, expect=(400, 422), capacity=5, **{field: values}).text, values
    assert studio.service.get(PATH).json == before
    assert len(edit(studio, add_time_off=many[1:])["time_off"]) == 100
