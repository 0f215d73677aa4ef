"""Export, deletion and purge reach all of a member's data, and nobody else's."""

import contextlib
import json

from api_client import Site
from harness import free_port
from test_webhooks import section

ID, NAME, EMAIL, PHONE = "90817263", "Zubaydah Qurtubi", "90817263@example.com", "+966501234987"

# A table is covered by a column that REFERENCES pacer_members, or else is in one of these.
PURGED_BY_OTHER_MEANS = {
    *("inbox_members", "inbox_usage", "inbox_activity", "inbox_messages", "arrivals"),
    *("outbox_attempts", "push_tickets", "mail_files", "runs", "run_attempts"),
    *("backfill_faults", "member_table", "member_rows", "outbox_refusals", "run_logs"),
}
IMPERSONAL = {
    *("meta", "jobs", "keys", "tiers", "flags", "subscribers", "outbox_outages", "deletions"),
    *("inbox_tasks", "security_scans", "suspicions", "paid_sends"),
    *("rules", "rule_changes", "departures", "meters", "job_health", "job_troubles", "job_rounds"),
}


def tables(pacer):
    rows = pacer.sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'pacer_*'")
    return [name for (name,) in rows]


def links(pacer, table):
    query = """SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = 'pacer_members'"""
    return {column for (column,) in pacer.sql(query, table)}


def found_on_disk(pacer, *words):
    """Closing a file drops this process's SQLite locks, so call it with no connection open."""
    files = [path for path in pacer.folder.glob("pacer.db*") if path.is_file()]
    files += pacer.folder.glob("pacer.db-mail/*")
    contents = {path.name: path.read_bytes().lower() for path in files}
    return {(f, w) for f, bytes in contents.items() for w in words if w.lower().encode() in bytes}


def state(site, id):
    return site.service.get(f"/v1/deletions?member={id}")["state"]


def test_every_table_is_exported_or_listed(pacer):
    pacer.add_members("id,email", "a,a@example.com")
    exported = set(pacer.json("members", "export", "a")["data"])
    for table in tables(pacer):
        name = table.removeprefix("pacer_")
        if name in PURGED_BY_OTHER_MEANS | IMPERSONAL:
            continue
        assert links(pacer, table), f"give {table} a REFERENCES pacer_members, or list it above"
        assert name in exported
        columns = {c for (c,) in pacer.sql("SELECT name FROM pragma_table_info(?)", table)}
        assert columns & {"member", "coach"} <= links(pacer, table), table


def test_a_new_table_is_covered_by_its_references(pacer):
    pacer.add_members("id,email", "a,a@example.com", "b,b@example.com")
    pacer.sql(
        "CREATE TABLE pacer_notes (member INTEGER REFERENCES pacer_members,"
        " coach INTEGER REFERENCES pacer_members, text TEXT)"
    )
    pacer.sql("INSERT INTO pacer_notes VALUES (1, 2, 'of a'), (2, 1, 'of b')")
    assert pacer.json("members", "export", "a")["data"]["notes"] == [{"coach": "b", "text": "of a"}]
    pacer("members", "delete", "a")
    pacer.tick("2027-01-17T12:00:00Z")
    assert pacer.events("account.purged") == [], "it waits for a day after a gap"
    pacer.tick("2027-01-18T12:00:00Z")
    assert pacer.sql("SELECT * FROM pacer_notes") == [(2, None, "of b")]


def test_an_export_has_the_members_data_and_no_secrets(site):
    site.join("omar", name="Omar Other")
    site.join("layla", name="Layla")
    layla = site.sign_in("layla")
    layla.post("/v1/members/me/usage", {"kind": "message"})
    site.anyone.post("/v1/auth/login", {"email": "omar@example.com", "password": "x"}, expect=401)
    export = layla.get("/v1/members/me/export")
    assert export["member"]["email"] == "layla@example.com"
    assert export["data"]["quotas"][0]["messages"] == 1
    assert len(export["data"]["sessions"]) == 1
    assert export["data"]["audit"][-1]["action"] == "member.export"
    for word in ("omar", "$2", "hash", "digest", layla.token):
        assert word.lower() not in export.text.lower()
    layla.get("/v1/members/omar/export", expect=403)


def test_deleting_needs_a_recent_sign_in_and_its_status_outlives_the_member(site):
    site.join("layla")
    stale = site.sign_in("layla")
    site.advance("301s")
    assert stale.delete("/v1/members/me", expect=403)["code"] == "recent_sign_in_required"
    site.service.get("/v1/deletions?member=layla", expect=404)
    deletion = site.sign_in("layla").delete("/v1/members/me", expect=202)
    stale.get("/v1/members/me", expect=401)
    site.travel("2027-01-17T12:05:00.999Z")
    assert state(site, "layla") == "pending"
    site.travel(deletion["purge_at"])
    assert state(site, "layla") == "purged"
    status = site.anyone.get(f"/v1/deletions/{deletion['reference']}")
    assert (status["state"], status["purged_at"]) == ("purged", "2027-01-17T12:05:01Z")
    site.service.get("/v1/members/layla", expect=404)
    (event,) = site.pacer.events("account.purged")
    assert event["data"] == {"reference": deletion["reference"]}


def test_nothing_of_a_purged_member_is_left_on_disk(pacer):
    pacer.configure(section("crm", f"http://127.0.0.1:{free_port()}/"))
    pacer.add_job("echo", "Command=cat")
    site = Site(pacer)
    site.anyone.post("/v1/auth/login", {"email": EMAIL, "password": "early"}, expect=401)
    site.join(ID, name=NAME, phone=PHONE, role="coach", invite=True)
    site.join("omar", coach=ID, invite=True)
    site.join(f"1{ID[:4]}", invite=True)
    site.sign_in(ID).post("/v1/members/me/usage", {"kind": "call"})
    for id in (ID, int(ID), float(ID), ID.encode(), f"{ID}\N{NO-BREAK SPACE}"):
        pacer.sql("INSERT INTO pacer_inbox_usage (member, kind) VALUES (?, 'nonsense')", id)
    pacer.sql(
        "INSERT INTO pacer_inbox_members (member, email, phone, tier) VALUES"
        " ('x', ?, NULL, 'none'), ('y', NULL, '+966 50 123 4987', 'none')",
        EMAIL.upper(),
    )
    message = "INSERT INTO pacer_inbox_messages (member, address, subject, body) VALUES (?,?,?,?)"
    pacer.sql(message, None, EMAIL, "Hello", "For you")
    pacer.sql(
        "INSERT INTO pacer_inbox_activity (member, kind, coach) VALUES ('omar', 'chat', ?)", ID
    )
    site.advance("35d")
    pacer.sql(message, None, EMAIL, "Hello", "Again")
    pacer.sql("INSERT INTO pacer_suppressions VALUES ('sms', ?, NULL, 0, 'opted out')", PHONE)
    site.advance("0")
    assert {file for file, _ in found_on_disk(pacer, EMAIL)} > {"pacer.db-wal"}
    site.service.delete(f"/v1/members/{ID}")
    for id in (ID, int(ID), float(ID), ID.encode(), f"{ID}\N{NO-BREAK SPACE}"):
        pacer.sql("INSERT INTO pacer_inbox_usage (member, kind) VALUES (?, 'nonsense')", id)
    for payload in ({"member": ID}, {"member": int(ID)}, {"email": EMAIL}, {"phone": PHONE}):
        pacer("tasks", "add", "echo", "--payload", json.dumps(payload))
    site.advance("7d")

    assert state(site, ID) == "purged"
    assert [line for line in pacer.dump() if ID in line or NAME in line] == []
    assert found_on_disk(pacer, ID, NAME, PHONE[1:], "50 123 4987") == set()
    assert site.service.get("/v1/members/omar")["coach"] is None
    assert any(file.endswith(".eml") for file, _ in found_on_disk(pacer, "omar@example.com"))
    assert pacer.sql("PRAGMA foreign_key_check") == []
    assert pacer.value("SELECT count(*) FROM pacer_inbox_usage") == 0


def test_a_purge_is_not_done_until_a_reader_lets_go_of_the_log(site):
    site.join(ID, name=NAME)
    site.service.delete(f"/v1/members/{ID}")
    with contextlib.closing(site.pacer.connect()) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM pacer_members").fetchall()
        site.advance("7d")
        assert state(site, ID) == "purging"
    site.advance("1m")
    assert state(site, ID) == "purged"
    assert found_on_disk(site.pacer, ID, NAME) == set()


def test_a_minor_is_inactive_until_the_guardian_consents(site):
    minor = {"birth_date": "2012-06-01", "region": "sa", "guardian_email": "mum@example.com"}
    assert site.join("nur", **minor)["status"] == "inactive"
    login = {"email": "nur@example.com", "password": "correct horse battery"}
    usage = ("/v1/members/nur/usage", {"kind": "message"})
    for refused in (
        site.anyone.post("/v1/auth/login", login, expect=403),
        site.service.post(*usage, expect=403),
    ):
        assert refused["code"] == "guardian_consent_required"
    site.pacer.sql(
        "INSERT INTO pacer_inbox_messages (member, subject, body) VALUES ('nur', 'News', 'Hello')"
    )
    (mail,) = site.sent()
    assert mail["to"] == "mum@example.com"
    page = "/guardian?" + mail["link"].split("?")[1]
    assert "nur@example.com" in site.anyone.get(page).text
    assert site.service.get("/v1/members/nur")["status"] == "inactive"
    site.anyone.post(page)
    site.anyone.post(page, expect=400)
    nur = site.sign_in("nur")
    site.advance("1m")
    terms = {"document": "privacy", "version": "2027-01"}
    assert nur.post("/v1/members/me/consents", terms)["consents"] == [
        {"document": "terms", "version": "1", "given_by": "guardian", "at": "2027-01-10T12:00:00Z"},
        terms | {"given_by": "member", "at": "2027-01-10T12:01:00Z"},
    ]
    nur.put("/v1/members/me/age", {"birth_date": "1990-01-01"}, expect=409)


def test_the_age_of_consent_follows_the_region(site):
    for region, year in (("US", 2014), ("EU", 2011), ("EG", 2009)):
        assert site.join(region, birth_date=f"{year}-01-11", region=region)["status"] == "inactive"
    site.join("adult", birth_date="2009-01-10")
    site.join("child", birth_date="2020-02-29")
    assert site.service.post("/v1/members/child/guardian-consent")["status"] == "active"
    waiting = "SELECT count(*) FROM pacer_view_members WHERE status = 'inactive'"
    site.travel("2027-01-11T11:59:59.999Z")
    assert site.pacer.value(waiting) == 3
    site.travel("2027-01-11T12:00:00Z")
    assert site.pacer.value(waiting) == 0
    assert "2020" not in json.dumps(site.pacer.events())
