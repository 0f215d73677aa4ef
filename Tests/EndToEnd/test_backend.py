"""What an app's backend can do by SQL, or with only its service key."""

import socket

import pytest
from api_client import Site
from harness import ROOT, START, ms
from shop import just_before
from web_server import WebServer

LAYLA = {"id": "layla", "email": "layla@example.com", "phone": "+201001234567", "name": "Layla"}


def at(hour):
    return f"2027-01-10T{hour}:00:00Z"


@pytest.fixture
def note(pacer):
    """A job that the service key may use. Gives what it has been run with."""
    pacer.sql("CREATE TABLE notes (payload, at)")
    pacer.add_job("note", "SQL=INSERT INTO notes VALUES (:payload, :now)", "AllowService=yes")
    pacer.add_job("secret", "SQL=DELETE FROM notes")
    return lambda: pacer.sql("SELECT * FROM notes")


def test_inbox_times_may_be_text(pacer):
    pacer.insert(
        "members",
        member="a",
        email="a@example.com",
        timezone="Asia/Riyadh",
        tier="premium",
        at="2027-01-10 11:00:00.5",
        joined_at="2026-05-01",
        renews_at="2027-02-01T12:00:00+02:00",
    )
    pacer.insert("usage", member="a", kind="message", at="2027-01-10T11:30:00Z")
    pacer.insert("usage", member="a", kind="message", at="10-01-2027")
    pacer("tick")
    times = (ms("2026-04-30T21:00:00Z"), ms("2027-02-01T10:00:00Z"))
    assert pacer.sql("SELECT joined_at, renews_at FROM pacer_view_members") == [times]
    (rejected,) = pacer.json("inbox")
    assert "'10-01-2027' is not a time" in rejected["reason"]


def test_a_language_that_pacer_lacks_does_not_lose_the_row(pacer):
    pacer.add_members("id,email,locale", "a,a@example.com,ar")
    pacer.insert("members", member="a", email="new@example.com", locale="fr")
    assert "no such language" in pacer("tick").stderr
    assert pacer.sql("SELECT email, locale FROM pacer_view_members") == [("new@example.com", "en")]
    assert pacer.events("member.language_lacking")[0]["data"] == {"given": "fr", "used": "en"}


def test_an_inbox_row_deletes_a_member_and_frees_their_address(pacer):
    pacer.add_members("id,email,role", "a,a@example.com,", "boss,boss@example.com,admin")
    pacer.insert("members", member="a", action="delete", times=2)
    pacer.insert("members", member="b", email="a@example.com")
    for member, action in [("boss", "delete"), ("nobody", "delete"), ("b", "remove")]:
        pacer.insert("members", member=member, action=action)
    pacer.tick("2027-01-17T12:00:00Z")
    reasons = " ".join(row["reason"] for row in pacer.json("inbox"))
    assert "only an admin" in reasons and "no member has" in reasons and "unknown action" in reasons
    pacer("run", "account-purge", "--now", "2027-01-24T12:00:00Z")
    pacer.insert("members", member="a", action="delete")
    pacer("tick")
    assert len(pacer.json("inbox")) == 3
    found = pacer.sql("SELECT member, email FROM pacer_view_members ORDER BY 1")
    assert found == [("b", "a@example.com"), ("boss", "boss@example.com")]


def test_a_field_is_cleared_by_sql_by_command_and_by_route(site):
    pacer = site.pacer
    site.join(**LAYLA, timezone="Africa/Cairo", tier="premium")
    pacer.insert("members", member="layla", clear="name, timezone")
    member = site.service.patch("/v1/members/layla", {"phone": "", "email": None})
    fields = [member[name] for name in ("name", "timezone", "phone", "email")]
    assert fields == [None, "UTC", None, LAYLA["email"]]
    assert (
        site.service.patch("/v1/members/layla", {"email": ""}, expect=400)["code"]
        == "contact_required"
    )
    site.service.patch("/v1/members/layla", {"tier": ""}, expect=400)
    assert (
        "joined cannot be cleared" in pacer("members", "edit", "layla", "joined=", status=2).stderr
    )
    pacer("members", "edit", "layla", f"phone={LAYLA['phone']}")
    assert site.sign_in("layla").patch("/v1/members/me", {"phone": ""})["phone"] is None
    edited = pacer.json(
        "members", "edit", "layla", "email=", f"phone={LAYLA['phone']}", "password_hash="
    )
    assert (edited["email"], edited["account"]["has_password"]) == (None, False)


def test_an_upsert_is_quiet_and_can_be_repeated(site):
    body = LAYLA | {"upsert": True}
    site.service.post("/v1/members", body | {"tier": ""}, expect=201)
    member = site.service.post("/v1/members", body | {"tier": "premium", "phone": ""}, expect=200)
    assert (member["tier"], member["phone"], site.sent()) == ("premium", None, [])
    by_email = {"email": LAYLA["email"], "name": "L", "upsert": True}
    assert site.service.post("/v1/members", by_email, expect=200)["id"] == "layla"
    site.service.post("/v1/members", LAYLA, expect=409)
    site.service.post("/v1/members", body | {"id": "other"}, expect=409)
    site.service.post("/v1/members", body | {"role": "admin"}, expect=403)
    site.admin.post("/v1/members", body | {"role": "admin"}, expect=200)
    site.service.post("/v1/members", body | {"role": "admin"}, expect=200)
    site.service.post("/v1/members", body | {"email": "mine@example.com"}, expect=403)


def test_a_task_is_moved_and_cancelled_by_command(pacer, note):
    def add(hour, *more):
        return pacer.json("tasks", "add", "note", "--key", "k", "--at", at(hour), *more)

    add(13, "--payload", "1")
    assert (add(14)["run_at"], add(15, "--move")["moved"]) == (at(13), True)
    pacer.tick(just_before(at(15)))
    assert note() == []
    pacer.tick(at(15))
    assert (note(), add(15, "--move")["created"]) == ([("1", ms(at(15)))], False)
    again = add(16, "--move")
    assert again["created"]
    assert pacer.value("SELECT payload FROM pacer_view_tasks WHERE id = ?", again["id"]) == "1"
    pacer("tasks", "cancel", "--job", "note", "--key", "k")
    pacer.tick(at(17))
    assert len(note()) == 1


def test_a_task_that_the_app_moved_or_cancelled_does_not_start_behind_a_backlog(pacer, note):
    for key in (1, 2):
        pacer.insert("tasks", job="note", unique_key=key, payload=key, run_at=at(13))
    pacer("tick")
    pacer("pause", "inbox")
    pacer.insert("tasks", job="note", unique_key=1, action="cancel")
    pacer.insert("tasks", job="note", unique_key=2, action="move", run_at=at(15))
    pacer.tick(at(14))
    assert note() == []
    pacer.tick(at(15))
    assert note() == [("2", ms(at(15)))]


def test_a_service_key_has_the_tasks_of_jobs_that_allow_it(pacer, note):
    site = Site(pacer)
    task = {"job": "note", "unique_key": "k"}
    assert "AllowService" in site.service.post("/v1/tasks", {"job": "secret"}, expect=403)["detail"]
    site.service.post("/v1/tasks", task | {"action": "cancel"}, expect=404)
    pacer("pause", "inbox")
    pacer.insert("tasks", **task, run_at=at(13))
    assert (
        site.service.post("/v1/tasks", task | {"action": "cancel"}, expect=200)["state"]
        == "cancelled"
    )
    site.service.post("/v1/tasks", task | {"delay": "1h"}, expect=201)
    moved = task | {"delay": "2h", "action": "move", "payload": {"n": 2}}
    site.service.post("/v1/tasks", moved, expect=200)
    site.advance("1d")
    assert note() == [('{"n":2}', ms(at(14)))]


def test_an_apps_message_has_its_own_kind(site):
    site.join("layla")
    words = {"member": "layla", "kind": "order-status", "subject": "Sent", "body": "It is {away}."}
    site.pacer.insert("messages", **words, dedup_key="7")
    site.advance("0")
    assert site.service.post("/v1/messages", words | {"dedup_key": "7"})["messages"] == []
    later = words | {"send_at": at(13), "urgent": True}
    assert len(site.service.post("/v1/messages", later, expect=202)["messages"]) == 1
    assert len(site.sent("order-status")) == 1
    site.advance("1h")
    assert len(site.sent("order-status")) == 2
    first, _ = site.pacer.json("outbox", "--kind", "order-status")
    assert "It is {away}." in site.pacer("outbox", "preview", first["id"]).stdout
    events = site.service.get("/v1/events?member=layla&type=message.sent")["items"]
    assert [event["data"]["kind"] for event in events] == ["order-status"] * 2
    site.service.post("/v1/messages", words | {"member": "nobody"}, expect=404)
    site.service.post("/v1/messages", words | {"kind": "password-reset"}, expect=400)


def test_subscribers_and_jobs_send_an_admins_headers_and_never_show_them(pacer):
    token = "Bearer a-very-secret-token"
    with WebServer(lambda request: (500, f"bad {request.headers['authorization']}")) as server:
        pacer.write("header", f"Authorization: {token}\nX-Site: two\n")
        pacer.configure(
            f"[Subscriber app]\nURL={server.url}\nEvents=*\nHeaderFile=header\n"
            f"Secret=whsec_{'a' * 32}"
        )
        pacer.add_job(
            "call", f"URL={server.url}", f"Header=Authorization: {token}", "Header=X-Site:one"
        )
        pacer("tick")
        shown = pacer("run", "call", status=1)
        pacer("tick")
    sent = {
        (request.headers["authorization"], request.headers["x-site"]) for request in server.requests
    }
    assert sent == {(token, "one"), (token, "two")}
    assert "very-secret" not in shown.stdout + shown.stderr + "".join(pacer.dump())
    for line in ("Header=very-secret", "Header=Webhook-Id: very-secret"):
        pacer.add_job("call", f"URL={server.url}", line)
        message = pacer("check", status=2).stderr
        assert "call.job:3: Header" in message and "very-secret" not in message


def test_only_the_named_origins_may_call_from_a_browser(pacer):
    pacer.configure("[API]\nAllowOrigins=https://App.example.com/, http://localhost:3000\n")
    site = Site(pacer)

    def ask(origin, path="/v1/members/me"):
        headers = {"Origin": origin, "Access-Control-Request-Method": "PATCH"}
        return site.anyone.call("OPTIONS", path, headers=headers, expect=None)

    granted = ask("https://app.example.com")
    assert granted.status == 204 and "PATCH" in granted.headers["Access-Control-Allow-Methods"]
    assert "csrf" not in granted.headers["Access-Control-Allow-Headers"].lower()
    refused = site.anyone.get(
        "/v1/members/me", headers={"Origin": "http://localhost:3000"}, expect=401
    )
    assert refused.headers["Access-Control-Allow-Origin"] == "http://localhost:3000"
    for answer in (
        ask("https://app.example.com.evil.test"),
        ask("https://app.example.com", "/admin"),
    ):
        assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (405, None)
    pacer.configure("[API]\nAllowOrigins=https://app.example.com/login\n")
    assert "is not an origin" in pacer("check", status=2).stderr


def test_only_the_named_groups_are_served_and_documented(site):
    site.daemon.stop()
    pacer = site.pacer
    pacer.configure("[API]\nGroups=quotas, backend\n")
    daemon = pacer.serve()
    admin = type(site.admin)(daemon.address()["listen"], site.admin.token)
    paths = admin.get("/openapi.json")["paths"]
    tags = {
        tag for path in paths.values() for operation in path.values() for tag in operation["tags"]
    }
    assert tags == {"quotas", "backend", "meta"}
    wanted = {
        "/v1/events": 200,
        "/healthz": 200,
        "/v1/members": 404,
        "/v1/admin/jobs": 404,
        "/admin": 404,
    }
    assert {path: admin.get(path, expect=None).status for path in wanted} == wanted
    pacer.configure("[API]\nGroups=members\n")
    daemon.reload()
    admin.get("/v1/members")
    pacer.configure("[API]\nGroups=quota\n")
    assert "Did you mean 'quotas'?" in pacer("check", status=2).stderr


def test_a_short_list_comes_whole_or_in_pages(site):
    whole = site.anyone.get("/v1/exercises")
    first = site.anyone.get("/v1/exercises?limit=10")
    rest = site.anyone.get(f"/v1/exercises?cursor={first['next_cursor']}")
    assert (len(first["items"]), rest["next_cursor"]) == (10, None)
    assert first["items"] + rest["items"] == whole["items"]


def test_a_target_may_be_a_whole_url(site):
    host, port = site.anyone.address.split(":")
    with socket.create_connection((host, port)) as connection:
        target = f"{site.anyone.url}/v1/admin/clock"
        head = f"Host: {host}\r\nAuthorization: Bearer {site.admin.token}\r\nConnection: close"
        connection.sendall(f"GET {target} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert START in connection.makefile().read()


def test_the_example_that_prunes_carts_reads_seconds_as_seconds(pacer):
    pacer.sql("CREATE TABLE carts (id INTEGER PRIMARY KEY, updated_at)")
    fresh, old = ms(START), ms("2026-12-01T00:00:00Z")
    for time in (fresh, fresh // 1000, START, old, old // 1000, "2026-12-01"):
        pacer.sql("INSERT INTO carts (updated_at) VALUES (?)", time)
    pacer.add_job("prune-carts").write_text((ROOT / "docs/examples/prune-carts.job").read_text())
    pacer("tick")
    assert pacer.sql("SELECT id FROM carts") == [(1,), (2,), (3,)]


def test_a_message_that_lacks_a_value_is_the_callers_mistake(pacer):
    pacer.add_job("none", "SQL=SELECT 1")
    pacer.write("jobs/order.message", "[en]\nSubject: Order {n}\n\nIt comes on {at:date}.\n")
    site = Site(pacer)
    body = {"address": "a@example.com", "kind": "order", "data": {"n": 1}}
    assert "{at}" in site.service.post("/v1/messages", body, expect=400)["detail"]


def test_an_inbox_row_may_give_a_local_number_and_is_applied_before_an_undelete(pacer):
    pacer.insert("members", member="a", phone="0501234567", timezone="Asia/Riyadh")
    pacer("tick")
    pacer.insert("members", member="a", action="delete")
    pacer("members", "undelete", "a")
    pacer("tick")
    assert pacer.sql("SELECT phone, status FROM pacer_view_members") == [
        ("+966501234567", "active")
    ]
