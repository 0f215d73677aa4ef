"""A purge takes what is declared as the member's, in batches, and leaves other people's alone."""

import json

import pytest
from api_client import PASSWORD, Site
from harness import until
from provider_servers import MailRelay
from test_privacy import EMAIL, ID, NAME, PHONE, found_on_disk, state
from web_server import WebServer

MANY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"


def purge(site, id):
    site.admin.delete(f"/v1/members/{id}")
    site.advance("7d")
    assert state(site, id) == "purged"


def call_and_rate(site, member, coach):
    site.service.put(f"/v1/members/{coach}/availability", {"hours": "mon 10:00-10:30"})
    path = f"/v1/members/{member}"
    slot = site.service.get(f"{path}/slots")["items"][0]
    body, key = {"slot": slot["id"]}, {"Idempotency-Key": "one"}
    booking = site.service.post(f"{path}/bookings", body, headers=key)["id"]
    site.service.post(f"/v1/bookings/{booking}/approve")
    site.travel(slot["starts_at"])
    site.service.post(f"/v1/bookings/{booking}/complete")
    [prompt] = site.service.get(path)["ratings"]["open_prompts"]
    site.sent()
    site.service.post(f"{path}/ratings", {"prompt": prompt["id"], "stars": 2, "comment": "So-so"})
    return prompt["id"]


def test_the_answer_that_added_a_member_goes_with_them(site):
    body, key = {"id": ID, "name": NAME, "email": EMAIL, "phone": PHONE}, {"Idempotency-Key": "k"}
    site.service.post("/v1/members", body, headers=key)
    site.service.delete(f"/v1/members/{ID}")
    site.service.post("/v1/members", body, headers=key, expect=403)
    purge(site, ID)
    assert found_on_disk(site.pacer, ID, NAME, PHONE[1:]) == set()


def test_other_peoples_text_is_never_rewritten(site):
    site.join(ID, name="a")
    site.join("omar")
    site.pacer.insert("messages", member="omar", subject="a", body=f"in a day or two, ask {EMAIL}")
    site.sent()
    omars = "SELECT * FROM pacer_outbox WHERE member = 2"
    before = site.pacer.sql(omars)
    purge(site, ID)
    assert site.pacer.sql(omars) == before != []
    assert len(list(site.pacer.folder.glob("pacer.db-mail/*"))) == 1


def test_a_coach_exports_their_bookings_and_members_keep_theirs_after_the_purge(site):
    site.join(ID, name=NAME, role="coach")
    site.join("omar", coach=ID)
    rating = call_and_rate(site, "omar", ID)
    site.admin.post(f"/v1/admin/ratings/{rating}/hide", {"reason": f"unfair to {NAME}"})
    export = site.sign_in(ID).get("/v1/members/me/export")
    assert [(b["member"], b["state"]) for b in export["data"]["bookings"]] == [
        ("omar", "completed")
    ]
    assert "So-so" not in export.text and "unfair" not in export.text
    purge(site, ID)
    assert found_on_disk(site.pacer, ID, NAME) == set()
    kept = site.service.get("/v1/members/omar/export")["data"]
    assert [(r["coach"], r["comment"]) for r in kept["ratings"]] == [(None, "So-so")]
    [booking] = site.service.get("/v1/members/omar/bookings")["items"]
    assert (booking["coach"], booking["state"]) == (None, "completed")
    assert site.pacer.json("verify")["ok"]


def test_a_hide_reason_goes_with_the_rater(site):
    site.join("selin", role="coach")
    site.join(ID, name=NAME, coach="selin")
    rating = call_and_rate(site, ID, "selin")
    site.admin.post(f"/v1/admin/ratings/{rating}/hide", {"reason": f"{NAME} was rude"})
    purge(site, ID)
    assert found_on_disk(site.pacer, ID, NAME) == set()


def test_an_admin_leaves_no_name_on_what_they_did(site):
    site.join(ID, name=NAME)
    site.admin.patch(f"/v1/members/{ID}", {"role": "admin"})
    form, csrf = f"email={EMAIL}&password={PASSWORD}", {"X-CSRF-Token": "none yet"}
    seat = site.anyone.post("/admin/session", form, headers=csrf)
    cookie = {
        "Cookie": seat.headers["Set-Cookie"].split(";")[0],
        "X-CSRF-Token": seat["csrf_token"],
    }
    site.anyone.post("/v1/admin/jobs/retention/pause", headers=cookie)
    assert site.pacer.json("audit")[0]["actor"] == f"admin:{ID}"
    site.pacer("run", "kpi-report")
    assert site.sent("kpi-report")[0]["to"] == EMAIL
    purge(site, ID)
    assert found_on_disk(site.pacer, ID, NAME) == set()
    assert "job.pause" in [entry["action"] for entry in site.pacer.json("audit")]


def test_old_mail_to_an_earlier_address_goes_too(site):
    site.join("layla", email=EMAIL, invite=True)
    site.pacer.insert("messages", address=EMAIL, subject="Hi", body="Hi")
    site.pacer("suppressions", "add", "layla@example.com")
    site.sent()
    site.service.patch("/v1/members/layla", {"email": "layla@example.com"})
    site.advance("40d")
    assert found_on_disk(site.pacer, EMAIL)
    purge(site, "layla")
    assert found_on_disk(site.pacer, EMAIL, "layla") == set()


def test_mail_that_a_restored_store_has_no_record_of_goes_too(pacer):
    pacer.add_members("id,email,name", f"{ID},{EMAIL},{NAME}", "omar,omar@example.com,Omar")
    pacer("backup", "copy.db")
    pacer("members", "invite", "--all")
    pacer("tick")
    pacer("restore", "copy.db")
    pacer("members", "delete", ID)
    for day in (17, 18):
        pacer.tick(f"2027-01-{day}T12:00:00Z")
    [mail] = pacer.folder.glob("pacer.db-mail/*")
    assert "omar@example.com" in mail.read_text()


def test_claiming_a_strangers_address_gives_no_hold_on_their_records(pacer):
    pacer.configure("[Accounts]\nSignUp=yes\nSignInUnverified=yes\n")
    site, mum = Site(pacer), "mum@example.com"
    site.join("kid", birth_date="2015-01-01", guardian_email=mum)
    site.join("thief")
    site.sign_in("thief").patch("/v1/members/me", {"email": mum})
    site.anyone.post("/v1/auth/signup", {"email": mum, "password": PASSWORD})
    pacer("suppressions", "add", mum)
    site.sign_in("mum").delete("/v1/members/me")
    purge(site, "thief")
    assert pacer.value("SELECT count(*) FROM pacer_members") == 1
    assert [row["address"] for row in pacer.json("suppressions")] == [mum]
    assert site.service.get("/v1/members/kid/consents")["age"]["guardian_email"] == mum


def test_an_alert_about_a_bounce_keeps_nothing_that_the_provider_quoted(pacer):
    with MailRelay(pacer.folder) as relay:
        pacer.configure(relay.configuration("[Delivery]", "AdminEmail=ops@example.com"))
        relay.refusals.append((400, f"no mailbox for {NAME} <{EMAIL}>"))
        site = Site(pacer)
        site.join(ID, invite=True)
        assert "no mailbox" in site.sent("dead-letters")[0]["body"]
        purge(site, ID)
    assert found_on_disk(pacer, ID, NAME) == set()


@pytest.mark.parametrize(
    "names",
    [
        {"member": ID},
        {"email": f" {EMAIL.upper()}"},
        {"phone": f"00{PHONE[1:3]} ({PHONE[3:6]}) {PHONE[6:]}"},
    ],
)
def test_a_task_goes_with_its_member_and_is_still_not_added_twice(pacer, names):
    pacer.add_job("note", "SQL=SELECT 1")
    site, key = Site(pacer), {"Idempotency-Key": "k"}
    site.join(ID, phone=PHONE)
    body = {"job": "note", "payload": names | {"about": NAME}}
    first = site.admin.post("/v1/admin/tasks", body, headers=key)
    purge(site, ID)
    assert found_on_disk(pacer, ID, NAME) == set()
    assert site.admin.post("/v1/admin/tasks", body, headers=key)["id"] == first["id"]


def test_test_messages_and_webhooks_in_the_folder_go_too(pacer):
    with WebServer() as server:
        # Under this name a sandbox will not reach the server, and writes its events to the folder.
        url = server.url.replace("127.0.0.1", "0.0.0.0")
        pacer.configure(f"[Subscriber app]\nURL={url}\nEvents=*\nSecret=whsec_{'A' * 32}")
        site = Site(pacer)
        site.join(ID, role="coach")
        site.join("omar", coach=ID)
        call_and_rate(site, "omar", ID)
        assert any(ID in file.read_text() for file in pacer.folder.glob("pacer.db-mail/*.json"))
        for address in (EMAIL, "omar@example.com"):
            pacer("outbox", "test", address)
        purge(site, ID)
    assert found_on_disk(pacer, ID) == set()
    assert any("omar@example.com" in m.read_text() for m in pacer.folder.glob("pacer.db-mail/*"))


def test_an_export_has_messages_that_were_sent_by_address(site):
    site.join(ID)
    site.pacer.insert("messages", address=EMAIL, subject="Hi", body="Your receipt")
    site.sent()
    assert "Your receipt" in site.service.get(f"/v1/members/{ID}/export").text


def test_a_reference_follows_a_member_who_is_deleted_again(site):
    site.join(ID)
    path = "/v1/deletions/" + site.service.delete(f"/v1/members/{ID}")["reference"]
    site.service.delete(path)
    site.service.delete(f"/v1/members/{ID}")
    assert site.anyone.get(path)["state"] == "pending"


def test_a_deletion_is_found_by_member_under_a_new_key(pacer):
    pacer.add_members("id,email", f"{ID},{EMAIL}")
    pacer("members", "delete", ID)
    (pacer.folder / "pacer.db.key").unlink()
    pacer("init", "--new-key")
    site = Site(pacer)
    assert state(site, ID) == "pending"
    site.advance("7d")
    assert state(site, ID) == "purged"


def test_a_coachs_figures_do_not_give_away_a_purged_or_waiting_rating(site):
    site.join("selin", role="coach")
    prompts = {}
    for id, stars in zip("abcdefg", (1, 5, 5, 5, 4, 2, 2), strict=True):
        path = f"/v1/members/{site.join(id, coach='selin')['id']}"
        prompts[id] = site.service.post(f"{path}/completed-calls", {"call": id})["prompt"]
        site.service.post(f"{path}/ratings", {"prompt": prompts[id], "stars": stars})
    purge(site, "a")
    site.admin.post(f"/v1/admin/ratings/{prompts['f']}/hide", {"reason": "rude"})
    summary = site.service.get("/v1/members/selin/rating-summary")
    assert (summary["count"], summary["average"]) == (5, 4)


def test_a_long_history_goes_in_batches_that_outlive_a_crash(pacer):
    pacer.configure("[Privacy]\nPurgeAfter=1h\n")
    pacer.add_members("id,email,role", f"{ID},{EMAIL},coach", "omar,omar@example.com,member")
    pacer.sql(
        f"""{MANY} INSERT INTO pacer_rating_prompts (member, coach, source, occasion, prompted_at)
        SELECT 2, 1, 'call', i, 1799582400000 FROM n""",
        100_000,
    )
    left = "SELECT count(*) FROM pacer_rating_prompts WHERE coach = 1"
    pacer("members", "delete", ID)
    tick = pacer.start("tick", "--now", "2027-01-10T13:00:00Z")
    until(lambda: pacer.value(left) < 100_000)
    tick.kill()
    assert pacer.value(left) > 0
    assert "purge has begun" in pacer("members", "undelete", ID, status=2).stderr
    pacer("tick")
    assert (pacer.value(left), len(pacer.events("account.purged"))) == (0, 1)
    assert pacer.value("SELECT count(*) FROM pacer_rating_prompts") == 100_000


def test_a_dry_run_counts_what_would_go_and_shows_nothing_personal(site):
    site.join(ID, name=NAME, phone=PHONE, invite=True)
    site.sent()
    site.pacer("pause", "account-purge")
    site.service.delete(f"/v1/members/{ID}")
    site.advance("7d")
    changes = site.pacer.json("run", "account-purge", "--dry-run")["changes"]
    assert {"pacer_members", "pacer_accounts"} <= {change["table"] for change in changes}
    assert [word for word in (NAME, EMAIL, PHONE, "$2b$") if word in json.dumps(changes)] == []
    assert len(list(site.pacer.folder.glob("pacer.db-mail/*"))) == 1
