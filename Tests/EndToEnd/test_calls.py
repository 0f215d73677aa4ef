"""Closing calls, their links, and what each side is told. The call is on Monday at 08:00 UTC."""

import json

import pytest
from api_client import Site
from harness import Pacer
from test_bookings import book, calls_used, decide, set_hours
from test_formats import load
from test_purge import found_on_disk

END, DAY_ON = "2027-01-11T08:15:00Z", "2027-01-12T08:15:00Z"
LINK, OTHER = "https://meet.example.com/room?pwd=Sesame#key", "https://meet.example.com/other"
AVAILABILITY = "/v1/members/selin/availability"


def open_studio(site):
    site.join("selin", role="coach", timezone="Africa/Cairo")
    for id in ("sara", "omar"):
        site.join(id, coach="selin")
    set_hours(site, "mon 10:00-11:00")
    return site


@pytest.fixture
def studio(site):
    return open_studio(site)


def approved(site, start="01-11T08:00", member="sara", **body):
    return decide(site, book(site, start, member), "approve", body)


def latest(site, member="sara"):
    return site.service.get(f"/v1/members/{member}/bookings")["items"][0]


def prompts(site):
    return site.service.get("/v1/members/sara")["ratings"]["open_prompts"]


def last_words(site, kind="booking-update"):
    return {message["to"].split("@")[0]: message["body"] for message in site.sent(kind)}


def times(pacer, type):
    return [event["due_at"] for event in pacer.events(type)]


def test_the_coach_is_asked_at_the_end_and_a_day_later_the_call_completes(studio):
    assert approved(studio)["completes_at"] == DAY_ON
    studio.travel("2027-01-11T08:14:59.999Z")
    assert (times(studio.pacer, "booking.ended"), studio.sent("booking-close")) == ([], [])
    studio.travel(END)
    assert times(studio.pacer, "booking.ended") == [END]
    assert list(last_words(studio, "booking-close")) == ["selin"]
    studio.travel("2027-01-12T08:14:59.999Z")
    assert (latest(studio)["state"], prompts(studio)) == ("approved", [])
    studio.travel(DAY_ON)
    booking = latest(studio)
    assert (booking["state"], booking["completed_automatically"]) == ("completed", True)
    assert [prompt["prompted_at"] for prompt in prompts(studio)] == [DAY_ON]
    assert "closed automatically" in last_words(studio)["selin"]


def test_a_call_that_someone_closed_is_not_asked_about_and_stays_as_it_is(studio):
    booking = approved(studio)
    studio.pause("outbox")
    studio.travel(END)
    decide(studio, booking, "complete")
    studio.pacer("resume", "outbox")
    assert studio.sent("booking-close") == []
    result = studio.pacer.value("SELECT result FROM pacer_outbox WHERE kind = 'booking-close'")
    assert result == "it is no longer true"
    studio.travel(DAY_ON)
    assert times(studio.pacer, "booking.completed") == [END]
    decide(studio, booking, "no-show", {"absent": "coach"}, expect=409)


@pytest.mark.parametrize("absent, used", [("coach", 0), ("member", 1)])
def test_a_late_no_show_corrects_the_call_in_its_own_period(studio, absent, used):
    set_hours(studio, "sat 10:00-11:00")
    booking = approved(studio, "01-30T08:00")
    book(studio, "02-06T08:00")
    studio.travel("2027-02-02T00:00:00Z")
    [prompt] = prompts(studio)
    corrected = decide(studio, booking, "no-show", {"absent": absent})
    assert corrected["state"] == f"{absent}_no_show" and not corrected["completed_automatically"]
    assert studio.pacer.value("SELECT sum(calls) FROM pacer_quota_history") == used
    assert (calls_used(studio), prompts(studio)) == (1, [])
    studio.service.post(
        "/v1/members/sara/ratings", {"prompt": prompt["id"], "stars": 1}, expect=409
    )
    decide(studio, booking, "complete", expect=409)
    assert len(studio.pacer.events("rating.withdrawn")) == 1


def test_a_rating_that_was_given_survives_the_correction(studio):
    booking = approved(studio)
    studio.travel(DAY_ON)
    studio.service.post(
        "/v1/members/sara/ratings", {"prompt": prompts(studio)[0]["id"], "stars": 1}
    )
    decide(studio, booking, "no-show", {"absent": "coach"})
    assert studio.service.get("/v1/members/sara")["ratings"]["given"] == 1
    assert studio.pacer.events("rating.withdrawn") == []


def test_the_daemon_a_late_tick_and_a_request_agree(bare):
    later, results = "2027-01-15T12:00:00Z", []
    for way in ("daemon", "tick", "request"):
        (bare.folder / way).mkdir()
        pacer = Pacer(bare.folder / way)
        pacer.processes = bare.processes
        pacer("init", "--sandbox", "--now", "2027-01-10T12:00:00Z")
        site = open_studio(Site(pacer))
        approved(site, link=LINK)
        if way == "daemon":
            site.travel(later)
        site.daemon.stop()
        pacer("tick" if way == "tick" else "status", "--now", later)
        unsettled = pacer.json("bookings", "--member", "selin")
        ratings = pacer.json("members", "show", "sara")["ratings"]
        due = [times(pacer, f"booking.{name}") for name in ("ended", "completed")]
        results.append((unsettled, ratings, due))
        pacer("tick")
        asked = pacer.value("SELECT state FROM pacer_outbox WHERE kind = 'booking-close'")
        assert asked == ("sent" if way == "daemon" else "dropped")
    assert results[0] == results[1] == results[2]
    assert results[0][2] == [[END], [DAY_ON]]


def test_a_shortened_call_ends_and_completes_earlier(studio):
    studio.service.put("/v1/members/sara/subscription", {"tier": "premium"})
    assert approved(studio)["completes_at"] == "2027-01-12T08:25:00Z"
    studio.service.post("/v1/members/sara/subscription/refund")
    studio.travel(DAY_ON)
    assert times(studio.pacer, "booking.ended") == [END]
    assert times(studio.pacer, "booking.completed") == [DAY_ON]


@pytest.mark.parametrize("until", [DAY_ON, "2027-01-25T00:00:00Z"])
def test_a_call_whose_coach_was_deleted_completes_without_a_prompt(studio, until):
    approved(studio, link=LINK)
    studio.travel("2027-01-11T08:05:00Z")
    studio.daemon.stop()
    pacer = studio.pacer
    pacer("members", "delete", "selin")
    pacer.tick(until)
    assert times(pacer, "booking.completed") == [DAY_ON]
    assert pacer.events("rating.prompted") == []
    assert pacer.value("SELECT count(*) FROM pacer_outbox WHERE kind = 'booking-close'") == 0
    assert pacer.json("verify")["ok"]


def test_a_completion_that_was_due_before_the_coachs_deletion_still_prompts(studio):
    approved(studio)
    studio.daemon.stop()
    studio.pacer("members", "delete", "selin", "--now", "2027-01-13T00:00:00Z")
    assert times(studio.pacer, "rating.prompted") == [DAY_ON]


def test_a_call_completes_though_its_coach_is_one_no_more(studio):
    approved(studio)
    studio.travel("2027-01-11T08:00:00Z")
    studio.pacer("members", "edit", "selin", "role=member")
    studio.travel(DAY_ON)
    assert studio.sent("booking-close") == []
    assert times(studio.pacer, "booking.completed") == [DAY_ON]


def test_open_calls_of_format_1_are_closed_without_stale_mail(bare):
    load(bare, 1)
    now, hour = bare.value("SELECT value FROM pacer_meta WHERE key = 'fake_now'"), 3_600_000
    for key, end in enumerate([now - 900 * hour, now - 24 * hour, now - hour, now + hour], 11):
        row = (key, end - hour // 4, end)
        bare.sql(
            "INSERT INTO pacer_bookings VALUES (?, 3, 1, 1, 'approved', 0, ?, ?, 0, NULL, NULL)",
            *row,
        )
    bare.sql("DELETE FROM pacer_outbox")
    bare("init")
    assert bare.json("verify")["ok"]
    bare("tick")
    states = "SELECT state FROM pacer_view_bookings WHERE id > 10 ORDER BY id"
    assert [state for (state,) in bare.sql(states)] == ["completed"] * 2 + ["approved"] * 2
    told = (
        "SELECT kind, data ->> 'booking', state FROM pacer_outbox WHERE kind GLOB '[br][oa][ot]*'"
    )
    assert bare.sql(told) == [("booking-close", 13, "sent")]
    assert bare.json("bookings", "mark", 11, "coach_no_show")["state"] == "coach_no_show"
    bare.tick("2027-02-10T00:00:00Z")
    assert [state for (state,) in bare.sql(states)][1:] == ["completed"] * 3


def test_a_message_queued_under_format_1_is_still_worded(studio):
    booking = book(studio, "01-11T08:00")
    studio.pause("outbox")
    studio.service.post(f"/v1/members/sara/bookings/{booking['id']}/cancel")
    new = ", ".join(f"'$.{name}'" for name in "minutes cause member coach completes_at".split())
    studio.pacer.sql(f"UPDATE pacer_outbox SET data = json_remove(data, {new})")
    studio.pacer("resume", "outbox")
    assert "was cancelled. The call was given back" in last_words(studio)["sara"]


def test_the_link_is_sent_as_it_stands_and_kept_nowhere_else(studio):
    booking = approved(studio, link=LINK)
    assert booking["link"] == studio.pacer.value("SELECT link FROM pacer_view_bookings") == LINK
    assert [LINK in words for words in last_words(studio).values()] == [True, True]
    assert decide(studio, booking, "approve")["link"] == LINK
    studio.pause("outbox")
    studio.travel("2027-01-11T07:00:00Z")
    studio.sign_in("selin").post(f"/v1/bookings/{booking['id']}/approve", {"link": OTHER})
    studio.pacer("resume", "outbox")
    for kind in ("booking-reminder", "booking-link"):
        assert [OTHER in words for words in last_words(studio, kind).values()] == [True, True]
    holders = [line for line in studio.pacer.dump() if "meet.example.com/" in line]
    assert [line.split()[2].strip('"') for line in holders] == ["pacer_bookings"]
    assert studio.pacer.json("bookings", "mark", 1, "approved", "--link", "none")["link"] is None
    assert len(studio.pacer.events("booking.link_changed")) == 2


def test_bad_links_change_nothing_and_are_not_quoted(studio):
    booking = book(studio, "01-11T08:00")
    for link in [
        "http://meet.example.com/Sesame",
        "javascript:Sesame",
        "https:///Sesame",
        "https://meet.example.com@example.org/Sesame",
        "https://meet.example.com/Sesame\nOpen",
        "https://meet.example.com/\u202eSesame",
        LINK.ljust(501, "a"),
    ]:
        answer = decide(studio, booking, "approve", {"link": link}, expect=(400, 422))
        assert "Sesame" not in answer.text
    studio.pacer("bookings", "mark", 1, "rejected", "--link", LINK, status=2)
    studio.sign_in("sara").post("/v1/bookings/1/approve", {"link": LINK}, expect=403)
    assert latest(studio)["state"] == "pending"
    assert len(decide(studio, booking, "approve", {"link": LINK.ljust(500, "a")})["link"]) == 500


def test_a_standing_link_serves_approved_calls_that_have_none_of_their_own(studio):
    studio.pacer("bookings", "hours", "selin", "--link", LINK)
    booking = book(studio, "01-11T08:00")
    assert booking["link"] is None
    assert decide(studio, booking, "approve")["link"] == LINK
    approved(studio, "01-11T08:30", "omar", link=OTHER)
    assert studio.service.put(AVAILABILITY, {"link": LINK + "2"})["link"] == LINK + "2"
    assert (latest(studio)["link"], latest(studio, "omar")["link"]) == (LINK + "2", OTHER)
    assert studio.service.post("/v1/members/sara/bookings/1/cancel")["link"] is None
    assert "Sesame" not in json.dumps(studio.pacer.json("audit"))


def test_links_are_in_no_anonymised_copy_and_go_with_their_coach(studio):
    studio.service.put(AVAILABILITY, {"link": OTHER})
    approved(studio, link=LINK)
    studio.travel("2027-01-11T08:05:00Z")
    studio.daemon.stop()
    pacer, copy = studio.pacer, studio.pacer.folder / "copy.db"
    assert len(list(pacer.folder.glob("pacer.db-mail/*"))) > 0
    pacer("sandbox", pacer.db, copy, "--anonymise")
    assert b"meet.example.com" not in copy.read_bytes()
    assert pacer.json("bookings", "--db", copy)[0]["state"] == "approved"
    pacer("members", "delete", "selin")
    for day in (19, 20):
        pacer.tick(f"2027-01-{day}T12:00:00Z")
    assert found_on_disk(pacer, "meet.example.com") == set()


def test_each_side_is_told_what_happened_and_why(studio):
    def cancelled(*by):
        studio.pacer("bookings", "mark", book(studio, "01-11T08:00")["id"], "cancelled", *by)
        return last_words(studio)

    booking = book(studio, "01-11T08:00")
    words = last_words(studio)
    assert "Approve or decline" in words["selin"] and "Approve or" not in words["sara"]
    values = json.loads(
        studio.pacer.value("SELECT max(data) FROM pacer_outbox WHERE kind GLOB 'b*'")
    )
    assert (values["member"], values["coach"], values["minutes"]) == ("sara", "selin", 15)
    decide(studio, booking, "reject")
    assert "given back" in last_words(studio)["sara"]
    words = cancelled("--by", "sara")
    assert "by you." in words["sara"] and "by the member." in words["selin"]
    words = cancelled("--by", "selin")
    assert "by your coach." in words["sara"] and "by you." in words["selin"]
    assert "by the team." in cancelled()["sara"]
    studio.service.put("/v1/members/sara/subscription", {"tier": "premium"})
    for start in ("01-11T08:00", "01-11T08:30"):
        book(studio, start)
    studio.service.post("/v1/members/sara/subscription/refund")
    assert "your new subscription does not cover it" in last_words(studio)["sara"]
    studio.pacer("members", "delete", "selin")
    assert "your coach's account was closed" in last_words(studio)["sara"]
    causes = [event["data"]["cause"] for event in studio.pacer.events("booking.cancelled")]
    assert causes == ["member", "coach", "staff", "downgrade", "deletion"]


@pytest.mark.parametrize(
    "command",
    ["suspend selin --reason Complaint", "suspend sara --reason Abuse", "edit selin role=member"],
)
def test_a_call_that_one_side_cannot_attend_is_given_back(studio, command):
    approved(studio)
    studio.pacer("members", *command.split())
    assert (latest(studio)["state"], calls_used(studio)) == ("cancelled", 0)
    told = last_words(studio)["selin" if "sara" in command else "sara"]
    assert "cancelled by the team" in told


def test_outcomes_are_told_after_an_outage(studio):
    approved(studio)
    book(studio, "01-11T08:30", "omar")
    studio.pause("outbox")
    studio.travel("2027-01-15T12:00Z")
    studio.pacer("resume", "outbox")
    words = last_words(studio)
    assert "closed automatically" in words["sara"] and "not approved in time" in words["omar"]


def test_both_sides_hear_that_a_link_is_gone(studio):
    decide(studio, approved(studio, link=LINK), "approve", {"link": "none"})
    words = last_words(studio, "booking-link")
    assert "no longer has a link" in words["sara"] and "with sara" in words["selin"]
