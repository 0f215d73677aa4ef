"""Who may act on whom: nothing below an admin reaches one, and a deleted member is closed."""

import re

import pytest
from api_client import PASSWORD, bcrypt, twice
from test_api_access import expected_access

BOSS, PHONE = "/v1/members/boss", "+201001234567"
GOOGLE = {"provider": "google", "subject": "g-1"}
DAILY_USE = (
    "usage|workouts|meals|reminders|intake|plan|coach-plan|nutrition|bookings|availability"
    "|chat-activity|completed-calls|ratings"
)


@pytest.fixture
def site(site):
    boss = {"id": "boss", "email": "boss@example.com", "phone": PHONE, "password": PASSWORD}
    site.admin.post("/v1/members", boss | {"role": "admin"})
    return site


def member_routes(id):
    """An unknown field is refused only after permission is granted, so no handler runs."""
    for (method, path), (access, _) in expected_access().items():
        if "{id}" in path:
            yield method, path, access, re.sub(r"\{\w+\}", "1", path.replace("{id}", id)) + "?x=1"


def test_a_service_key_may_only_read_an_admin_and_report_their_daily_use(site):
    for method, path, access, url in member_routes("boss"):
        is_open = access != "admin" and (method == "GET" or re.search(f"}}/({DAILY_USE})", path))
        site.service.call(method, url, expect=400 if is_open else 403)
        site.admin.call(method, url, expect=400)
    site.service.post(f"{BOSS}/usage", {"kind": "message"})
    assert site.service.post("/v1/invitations")["invited"] == 0


def test_a_service_key_neither_deletes_an_admin_nor_makes_them_a_child(site):
    site.service.delete(BOSS, expect=403)
    site.service.put(f"{BOSS}/age", {"birth_date": "2025-01-01"}, expect=403)
    assert site.service.get(BOSS)["status"] == "active"


def test_an_identity_gives_a_service_key_no_admins_session(site):
    site.service.post(f"{BOSS}/identities", GOOGLE, expect=403)
    site.join("dana")
    site.service.post("/v1/members/dana/identities", GOOGLE)
    early = site.anyone.using(site.service.post("/v1/auth/identity", GOOGLE)["token"])
    site.admin.patch("/v1/members/dana", {"role": "admin"})
    early.post("/v1/auth/password", twice("the backend's own"), expect=401)
    site.service.post("/v1/auth/identity", GOOGLE, expect=403)


def test_an_inbox_row_neither_alters_nor_makes_an_admin(site):
    site.join("omar")
    before = site.pacer.sql("SELECT * FROM pacer_members")
    rows = [
        {"member": "boss", "email": "thief@example.com"},
        {"member": "boss", "password_hash": bcrypt("stolen")},
        {"member": "boss", "role": "member"},
        {"member": "omar", "role": "admin"},
        {"member": "new", "email": "new@example.com", "role": "admin"},
    ]
    for row in [*rows, {"member": "boss", "email": "boss@example.com", "role": "admin"}]:
        site.pacer.insert("members", **row)
    site.advance("0")
    reasons = [row["reason"] for row in site.pacer.json("inbox", "--state", "rejected")]
    assert [reason.startswith("only an admin") for reason in reasons] == [True] * len(rows)
    assert site.pacer.sql("SELECT * FROM pacer_members") == before
    site.sign_in("boss")


def test_a_texted_code_does_not_lead_to_an_admins_password(site):
    texted = site.sign_in_by_code(PHONE)
    texted.post("/v1/auth/password", twice("from a stolen sim"), expect=403)
    texted.patch("/v1/members/me", {"email": "thief@example.com"}, expect=403)
    texted.delete("/v1/members/me", expect=403)
    texted.patch("/v1/members/me", {"locale": "tr"})
    site.anyone.post("/v1/auth/phone/code", {"phone": PHONE})
    site.anyone.post("/v1/auth/phone/reset", {"phone": PHONE, "code": site.code()}, expect=403)
    site.sign_in("boss").post("/v1/auth/password", twice("by the old password"))
    site.reset("boss@example.com", "by a mailed link")
    site.sign_in("boss", "by a mailed link")


def test_a_deleted_member_is_closed_to_all_but_export_status_and_undo(site):
    site.join("selin", role="coach")
    site.join("layla", coach="selin", name="Layla")
    site.service.delete("/v1/members/layla")
    still_open = {"GET /export", "GET /explain", "DELETE "}
    for method, path, _, url in member_routes("layla"):
        is_open = f"{method} {path.partition('{id}')[2]}" in still_open
        answer = site.admin.call(method, url, expect=400 if is_open else 403)
        assert is_open or answer["code"] == "member_deleted"
    selin = site.sign_in("selin")
    selin.get("/v1/members/layla/intake", expect=403)
    assert selin.get("/v1/members")["items"] == []
    for words in (["edit", "layla", "name=Other"], ["grant", "layla", "nutrition", "--for", "1d"]):
        assert "deleted" in site.pacer("members", *words, status=2).stderr
    site.pacer.insert("members", member="layla", name="Other")
    assert site.pacer.add_members("id,name", "layla,Other")["unchanged"] == 1
    assert site.service.get("/v1/members/layla/export")["member"]["name"] == "Layla"


def test_staff_can_undo_a_deletion_until_the_purge(site):
    site.join("layla")
    site.pacer("members", "reminders", "layla", "workout=18:00")
    status = "/v1/deletions/" + site.service.delete("/v1/members/layla")["reference"]
    site.advance("6d")
    site.anyone.delete(status, expect=401)
    assert site.service.delete(status)["state"] == "undone"
    site.service.delete(status, expect=409)
    site.advance("2d")
    site.sign_in("layla")
    assert len(site.pacer.events("reminder.due")) == 2
    site.service.delete("/v1/deletions/" + site.admin.delete(BOSS)["reference"], expect=403)
    assert site.pacer.json("members", "undelete", "boss")["status"] == "active"
    again = "/v1/deletions/" + site.service.delete("/v1/members/layla")["reference"]
    site.advance("7d")
    site.service.delete(again, expect=409)


@pytest.mark.parametrize(
    "change",
    [f"password_hash={bcrypt('new')}", "email=l@example.com", "phone=+905321234567", "role=coach"],
)
@pytest.mark.parametrize("way", ["command", "import", "inbox"])
def test_a_change_of_hash_address_or_role_voids_credentials(site, change, way):
    phone, (field, value) = "+966501234567", change.split("=")
    site.join("layla", phone=phone, invite=True)
    tokens, session = [site.token("welcome")], site.sign_in("layla")
    site.anyone.post("/v1/auth/phone/code", {"phone": phone})
    code = {"phone": phone, "code": site.code()}
    tokens.append(site.anyone.post("/v1/auth/phone/reset", code)["reset_token"])
    {
        "command": lambda: site.pacer("members", "edit", "layla", change),
        "import": lambda: site.pacer.add_members(f"id,{field}", f"layla,{value}"),
        "inbox": lambda: site.pacer.insert("members", member="layla", **{field: value}),
    }[way]()
    site.advance("0")
    session.get("/v1/members/me", expect=401)
    for token in tokens:
        site.anyone.post("/v1/auth/reset", twice("too late for it") | {"token": token}, expect=400)


def test_importing_the_same_list_again_signs_nobody_out(site):
    rows = ("id,email,role,password_hash", f"layla,layla@example.com,coach,{bcrypt(PASSWORD)}")
    site.pacer.add_members(*rows)
    session = site.sign_in("layla")
    site.pacer.add_members(*rows)
    session.get("/v1/members/me")
