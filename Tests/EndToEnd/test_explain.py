import re

from harness import ROOT


def test_it_says_why_a_member_is_locked_out_and_when_their_quota_resets(site):
    site.join("omar", timezone="Africa/Cairo", phone="+201001234567", quota_anchor="local")
    for _ in range(5):
        body = {"email": "omar@example.com", "password": "not this one"}
        site.anyone.post("/v1/auth/login", body, expect=(401, 429))
    site.advance("1m")
    text = site.pacer("explain", "+20 100 123 4567").stdout
    assert "Locked out until 2027-01-10 14:15, after 5 failed sign-ins by password." in text
    assert "resets at 2027-02-09T22:00:00Z (2027-02-10 00:00 in Africa/Cairo)" in text
    assert "account-locked by email. Sent at 2027-01-10 14:00." in text
    report = site.admin.get("/v1/admin/members/omar/explain").json
    assert report == site.pacer.json("explain", "omar@example.com")
    first = report["upcoming"][0]
    assert (first["job"], first["due_at"]) == ("lockout-expiry", "2027-01-10T12:15:00Z")
    assert "failed sign-ins" in first["rule"]


def test_it_says_what_became_of_each_message(site):
    site.join("layla", timezone="Asia/Riyadh")
    site.travel("2027-01-10T20:00:00Z")
    site.pacer("members", "preferences", "layla", "offers=off")
    for kind in ("offers", "order"):
        site.pacer.sql(
            "INSERT INTO pacer_inbox_messages (member, kind, subject, body) "
            "VALUES ('layla', ?, 'Hi', 'There')",
            kind,
        )
    site.advance("0")

    def fates():
        return [message["text"] for message in site.pacer.json("explain", "layla")["messages"]][-2:]

    assert fates() == [
        "Dropped: the member has turned offers messages off.",
        "Waiting until 2027-01-11 08:00: held for quiet hours (22:00-08:00 Asia/Riyadh).",
    ]
    site.advance("1d")
    assert fates()[1] == "Sent at 2027-01-11 08:00, after waiting 9h."


def test_every_event_of_the_demo_has_its_words_with_no_blank(bare):
    bare("demo", "--db", bare.db)
    history = [
        entry
        for member in bare.json("members", "list")
        for entry in bare.json("explain", member["id"], "--limit", 999)["history"]
    ]
    assert len({entry["type"] for entry in history}) > 20
    for entry in history:
        assert entry["text"] != f"{entry['type']}." and "none" not in entry["text"], entry


def test_every_event_about_a_member_has_words():
    folder = ROOT / "Sources/PacerFitness"
    source = "".join(path.read_text() for path in folder.rglob("*.swift"))
    recorded = set(re.findall(r'\.record\(\s*"(\w+\.\w+)",\s+about: (?!nil)', source))
    recorded |= {f"booking.{state}" for state in re.findall(r'"(\w+_no_show)"', source)}
    worded = set(re.findall(r'EventKind\(\s*"([\w.]+)"', source))
    assert len(recorded) > 30 and recorded - worded == set()
