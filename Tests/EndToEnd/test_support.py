"""The support role, its staff, suspensions, and sending a message again."""

import os
import pty

import pytest
from api_client import PASSWORD, twice
from test_console_routes import knock, seat

SUSPENSION = "/v1/admin/members/layla/suspension"


@pytest.fixture
def desk(site):
    site.join("layla")
    return site.anyone.using(site.pacer.json("keys", "create", "desk", "--role", "support")["key"])


def latest(desk, kind):
    return desk.get(f"/v1/admin/outbox?kind={kind}")["items"][0]


def test_support_changes_neither_roles_nor_admins(site, desk):
    site.admin.post("/v1/members", {"id": "root", "email": "root@example.com", "role": "admin"})
    desk.patch("/v1/members/layla", {"name": "Layla"})
    desk.patch("/v1/members/layla", {"role": "coach"}, expect=403)
    desk.patch("/v1/members/root", {"email": "desk@example.com"}, expect=403)
    desk.put("/v1/admin/members/root/suspension", {"reason": "None"}, expect=403)
    desk.delete("/v1/members/root", expect=403)
    site.advance("0")
    desk.post(f"/v1/admin/outbox/{latest(desk, 'welcome')['id']}/resend", expect=403)


def test_staff_are_no_members_and_act_under_their_own_names(site):
    pacer = site.pacer
    site.join("layla")
    password = pacer.json("staff", "add", "Dana", "Dana@example.com")["password"]
    dana = {"email": "dana@example.com", "password": password}
    assert site.admin.get("/v1/admin/status")["members"] == 1
    assert site.tries(**dana) == 401
    reading, writing = seat(site, **dana)
    site.anyone.put(SUSPENSION, {"reason": "Chargeback"}, headers=writing)
    site.anyone.get("/v1/admin/jobs", headers=reading, expect=403)
    assert site.admin.get("/v1/admin/audit")["items"][0]["actor"] == "staff:Dana"

    renewed = dana | {"password": pacer.json("staff", "password", "Dana")["password"]}
    site.anyone.get("/v1/members/layla", headers=reading, expect=401)
    knock(site, 401, **dana)
    reading, _ = seat(site, **renewed)
    assert [person["role"] for person in pacer.json("staff")] == ["support"]
    pacer("staff", "remove", "Dana")
    site.anyone.get("/v1/members/layla", headers=reading, expect=401)


def test_a_suspension_shuts_a_member_out_until_it_is_lifted(site, desk):
    layla = site.sign_in("layla")
    assert desk.put(SUSPENSION, {"reason": "Chargeback"})["status"] == "suspended"
    layla.get("/v1/members/me", expect=401)
    assert [site.tries("layla@example.com", word) for word in (PASSWORD, "wrong")] == [403, 401]
    refusal = site.service.post("/v1/members/layla/usage", {"kind": "message"}, expect=403)
    assert refusal["code"] == "account_suspended"
    desk.post("/v1/members/layla/invite", expect=403)
    assert "Is suspended (Chargeback)." in desk.get("/v1/admin/members/layla/explain")["summary"]
    [told] = site.sent("account-suspension")
    assert "suspended" in told["subject"] and "Chargeback" not in told["body"]

    desk.delete(f"/v1/deletions/{desk.delete('/v1/members/layla')['reference']}")
    assert desk.get("/v1/members/layla")["status"] == "suspended"
    assert site.pacer.json("members", "unsuspend", "layla")["status"] == "active"
    site.sign_in("layla")


def test_a_suspended_coach_offers_no_slots_and_keeps_their_hours(site):
    site.join("selin", role="coach")
    site.service.put("/v1/members/selin/availability", {"hours": "mon-sun 09:00-10:00"})
    site.pacer("members", "suspend", "selin", "--reason", "A complaint")
    site.advance("2d")
    assert site.pacer.json("bookings", "slots", "selin") == []
    site.pacer("members", "unsuspend", "selin")
    assert site.pacer.json("bookings", "slots", "selin")[0]["starts_at"].startswith("2027-01-1")


def test_a_message_shows_where_it_went_and_goes_again_with_a_fresh_link(site, desk):
    desk.post("/v1/members/layla/invite")
    first = site.token("welcome")
    desk.patch("/v1/members/layla", {"email": "right@example.com"})
    old = latest(desk, "welcome")
    assert old["sent_to"] == "layla@example.com"
    again = desk.post(f"/v1/admin/outbox/{old['id']}/resend", expect=201)
    second = site.token("welcome")
    assert desk.get(f"/v1/admin/outbox/{again['id']}")["sent_to"] == "right@example.com"
    site.anyone.post("/v1/auth/reset", twice(PASSWORD) | {"token": first}, expect=400)
    site.anyone.post("/v1/auth/reset", twice(PASSWORD) | {"token": second})

    site.advance("0")
    site.pacer("outbox", "resend", latest(desk, "password-changed")["id"])
    assert len(site.sent("password-changed")) == 2


@pytest.mark.parametrize(("answer", "status", "left"), [("no", 2, "active"), ("yes", 0, "deleted")])
def test_a_deletion_asks_first_on_a_terminal(pacer, answer, status, left):
    pacer.add_members("id,name,email", "layla,Layla,layla@example.com")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    asked = pacer("members", "delete", "layla", stdin=terminal, status=status).stderr
    os.close(keyboard)
    os.close(terminal)
    assert "Layla, layla, layla@example.com" in asked
    assert pacer.value("SELECT status FROM pacer_view_members") == left
