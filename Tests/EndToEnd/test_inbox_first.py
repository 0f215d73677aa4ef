"""Whoever settles a member applies their waiting reports first, and credits the right job."""

import pytest
from harness import ms

JANUARY = ms("2027-01-31T23:00:00Z")
FEBRUARY = "2027-02-01T01:00:00Z"


@pytest.fixture
def studio(pacer):
    pacer.add_members("id,email,role,coach", "c,c@example.com,coach,", "a,a@example.com,,c")
    return pacer


def archived(pacer):
    return [event["data"]["messages"] for event in pacer.events("quota.reset", "a")]


def credit(pacer, job):
    return sum(run["items"] for run in pacer.json("runs", job))


def test_the_mail_sender_does_not_settle_a_member_ahead_of_their_chat(studio):
    studio.insert("activity", member="a", kind="chat")
    studio.insert("messages", member="a", subject="Hi", body="Hi", send_at=ms("2027-01-10T12:10Z"))
    studio("tick")
    studio.insert("activity", times=1000, member="c", kind="seen")
    studio.insert("activity", member="a", kind="chat", at=ms("2027-01-10T12:20Z"))
    studio.tick("2027-01-10T12:35:00Z")
    assert (studio.events("rating.prompted"), len(studio.events("message.sent"))) == ([], 1)
    studio.tick("2027-01-10T12:50:00Z")
    assert len(studio.events("rating.prompted")) == 1


@pytest.mark.parametrize(
    "look", ["status", "explain a", "members show a", "members export a", "run quota-reset"]
)
def test_looking_does_not_change_what_a_reset_archives(studio, look):
    studio.insert("activity", times=500, member="c", kind="seen")
    studio.insert("usage", member="a", kind="message", amount=3, at=JANUARY)
    studio(*look.split(), "--now", FEBRUARY)
    studio("tick")
    assert (archived(studio), credit(studio, "inbox"), credit(studio, "quota-reset")) == (
        [3],
        501,
        2,
    )


@pytest.mark.parametrize("member", [7, 7.0, b"7", " 7\t"])
def test_a_paused_inbox_still_comes_first_however_the_id_was_bound(pacer, member):
    pacer.add_members("id,email", "6,6@example.com", "7,7@example.com", "8,8@example.com")
    pacer("pause", "inbox")
    pacer.insert("usage", member=member, kind="message", amount=3, at=JANUARY)
    pacer.tick(FEBRUARY)
    assert pacer.events("quota.reset", "7")[0]["data"]["messages"] == 3


def test_looking_leaves_tasks_to_a_process_that_has_the_job_files(studio):
    studio.insert("tasks", job="export")
    studio.insert("usage", member="a", kind="message")
    assert studio.json("members", "show", "a")["quota"]["messages"]["used"] == 1
    assert [row["state"] for row in studio.json("inbox")] == ["waiting"]


def test_an_import_and_an_invitation_come_after_the_reports_before_them(studio):
    studio.insert("activity", times=2000, member="c", kind="seen")
    studio.insert("members", member="a", name="Older", email="new@example.com")
    assert studio.add_members("id,name", "a,Newer")["updated"] == 1
    studio.insert("activity", times=2000, member="a", kind="seen")
    assert studio.json("members", "invite", "--all")["invited"] == 2
    studio("tick")
    assert studio.sql("SELECT name, email FROM pacer_view_members WHERE member = 'a'") == [
        ("Newer", "new@example.com")
    ]
    assert len(studio.events("message.sent")) == 2


def test_a_request_sees_the_reports_before_it(studio, site):
    studio("pause", "inbox")
    studio.insert("activity", times=1000, member="c", kind="seen")
    studio.insert("usage", member="a", kind="message", amount=20)
    site.service.post("/v1/members/a/usage", {"kind": "message"}, expect=429)


@pytest.mark.parametrize("first", ["api", "inbox"])
def test_one_key_through_the_api_and_the_inbox_counts_once(studio, site, first):
    def by_api():
        key = {"Idempotency-Key": "k"}
        assert (
            site.service.post("/v1/members/a/usage", {"kind": "message"}, headers=key)["used"] == 1
        )

    def by_inbox():
        studio.insert("usage", member="a", kind="message", idempotency_key="k")

    for use in [by_api, by_inbox] if first == "api" else [by_inbox, by_api]:
        use()
    assert site.service.get("/v1/members/a/quota")["messages"]["used"] == 1
    assert studio.json("inbox") == []


def test_a_renewal_is_in_its_own_jobs_history_whoever_settles_it(pacer):
    pacer.add_members("id,email,tier", "a,a@example.com,premium")
    pacer.add_job("subscription-renewal", "Enabled=no")
    pacer("pause", "subscription-renewal")
    pacer.tick("2027-02-01")
    assert pacer.json("tick", "--now", "2027-03-01")["jobs"][-2:] == [
        {"job": "quota-reset", "runs": 1, "items": 1},
        {"job": "subscription-renewal", "runs": 1, "items": 1},
    ]
    [run] = pacer.json("runs", "subscription-renewal")
    assert run["scheduled_at"] == pacer.events("subscription.renewed")[0]["due_at"]
    assert "subscription-renewal is disabled, but its rule still holds" in pacer("check").stdout


def test_a_late_warning_does_not_date_a_later_upgrade(studio):
    studio.insert("usage", member="a", kind="message", amount=17, at=ms("2027-01-11T10:00Z"))
    studio.insert("members", member="a", tier="premium", at=ms("2027-01-12T10:00Z"))
    studio.tick("2027-02-20T12:00:00Z")
    kinds = ["quota.warning", "subscription.upgraded", "subscription.renewed"]
    assert [studio.events(kind, "a")[0]["due_at"] for kind in kinds] == [
        "2027-01-11T10:00:00Z",
        "2027-01-12T10:00:00Z",
        "2027-02-12T10:00:00Z",
    ]


@pytest.mark.parametrize("name", ["7", "new@example.com", "+201001234567"])
def test_a_command_finds_a_member_who_is_still_in_the_inbox(studio, name):
    studio.insert("activity", times=500, member="c", kind="seen")
    studio.insert("members", member=7.0, email=" New@example.com", phone="+20 100 123-4567")
    studio.insert("members", member="later", email="later@example.com")
    assert studio.json("explain", name)["member"]["id"] == "7"
    assert len(studio.json("inbox")) == 1


def test_a_request_finds_a_member_who_is_still_in_the_inbox(studio, site):
    studio("pause", "inbox")
    studio.insert("members", member="new", email="new@example.com")
    site.service.get("/v1/members/nobody/quota", expect=404)
    assert len(studio.json("inbox")) == 1
    assert site.service.post("/v1/members/new/usage", {"kind": "message"})["used"] == 1
    studio.insert("members", member="bad", email="no address")
    site.service.get("/v1/members/bad/quota", expect=404)


def test_an_import_changes_a_member_who_was_still_in_the_inbox(studio):
    studio.insert("members", member="new", email="new@example.com", name="Older")
    assert studio.add_members("id,name", "new,Newer")["updated"] == 1
