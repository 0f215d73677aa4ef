"""The rule files that are shipped, and the README's."""

import re
import shutil
import subprocess

import pytest
from harness import BINARY, ROOT, ms, until
from shop import expect

TABLES = [
    "carts (id INTEGER PRIMARY KEY, user_id, state, items, updated_at)",
    "trials (id INTEGER PRIMARY KEY, user_id, state, ends_at)",
    "profiles (user_id TEXT PRIMARY KEY, born_on)",
    "shared_links (id TEXT PRIMARY KEY, expires_at)",
]


@pytest.fixture
def app(pacer):
    shutil.copytree(ROOT / "docs/examples/rules", pacer.folder / "jobs")
    pacer.env["PACER_JOBS"] = str(pacer.folder / "jobs")
    for table in TABLES:
        pacer.sql(f"CREATE TABLE {table}")
    pacer.add_members(
        "id,email,name,timezone,tier",
        "layla,layla@example.com,Layla,Asia/Riyadh,premium",
        "omar,omar@example.com,Omar,Africa/Cairo,premium",
    )
    assert pacer.json("check")["warnings"] == []
    pacer("tick")
    return pacer


def sent(pacer, kind):
    rows = [row for row in pacer.json("outbox", "--limit", 99) if row["kind"] == kind]
    return sorted((row["member"], row["channel"]) for row in rows if row["state"] == "sent")


def mail(pacer):
    return "".join(path.read_text() for path in (pacer.folder / "pacer.db-mail").glob("*.eml"))


def test_an_abandoned_cart(app):
    app.sql("INSERT INTO carts VALUES (1, 'layla', 'open', 2, '2027-01-10 12:00:00')")
    app.sql("INSERT INTO carts VALUES (2, 'omar', 'paid', 1, '2027-01-10 12:00:00')")
    expect(app, "abandoned-cart", "2027-01-10T14:00:00Z", 1)
    assert "You left 2 items" in mail(app)


def test_a_trial_with_a_warning(app):
    app.sql("INSERT INTO trials VALUES (1, 'layla', 'running', '2027-01-17 12:00:00')")
    expect(app, "trial-warning", "2027-01-14T12:00:00Z", 1)
    assert re.search("Subject: Your trial ends on .*17", mail(app))
    app.tick("2027-01-17T12:00:00Z")
    assert app.value("SELECT state FROM trials") == "ended"
    assert [event["member"] for event in app.events("trial.ended")] == ["layla"]


def test_a_win_back_push(app):
    app("members", "preferences", "layla", "--add-push-token", "ExponentPushToken[a]")
    app.tick("2027-01-15T12:00:00Z")
    app.insert("activity", member="omar", kind="seen")
    app("tick")
    expect(app, "win-back", "2027-01-20T15:00:00Z", "layla")
    expect(app, "win-back", "2027-01-25T16:00:00Z", "omar")
    assert sent(app, "win-back") == [("layla", "push"), ("omar", "email")]


def test_a_birthday(app):
    app.sql("INSERT INTO profiles VALUES ('omar', '2000-02-29')")
    expect(app, "birthday", "2027-02-28T07:00:00Z", "omar")
    assert "Happy birthday, Omar" in mail(app)
    expect(app, "birthday", "2028-02-29T07:00:00Z", "omar")


def test_a_time_to_live(app):
    soon = "2027-01-10T13:00:00Z"
    app.sql("INSERT INTO shared_links VALUES ('old', 1), ('new', ?), ('kept', NULL)", ms(soon))
    app("tick")
    expect(app, "time-to-live", soon, "new")
    assert app.sql("SELECT id FROM shared_links") == [("kept",)]
    assert f"Fired at {soon}" in app("explain", "shared_links:new").stdout
    app.sql("INSERT INTO shared_links VALUES ('new', ?)", ms(soon))
    app("tick")
    assert app.sql("SELECT id FROM shared_links") == [("kept",)]


def test_a_survey_after_a_downgrade_unless_they_came_back(app):
    for member in ("layla", "omar"):
        app("members", "subscription", member, "--refund")
    layla, _ = app.events("subscription.downgraded")
    app.tick("2027-01-12T12:00:00Z")
    app("members", "subscription", "omar", "--tier", "premium")
    assert "Due at 2027-01-13T12:00:00Z" in app("explain", f"events:{layla['id']}").stdout
    expect(app, "downgrade-survey", "2027-01-13T12:00:00Z", layla["id"])
    assert sent(app, "downgrade-survey") == [("layla", "email")]


def test_an_upsell_after_the_first_intake_on_the_free_tier(app):
    app.add_members("id,email", "nour,nour@example.com")
    for member in ("nour", "layla"):
        app("members", "edit", member, "gender=f", "goal=stay_fit", "location=home")
    app("members", "edit", "nour", "experience=beginner", "days=3")
    expect(app, "upsell", "2027-01-11T12:00:00Z", app.events("intake.completed")[0]["id"])
    assert sent(app, "upsell") == [("nour", "email")]


def test_the_demos_shop_reminds_only_the_member_who_did_not_pay(bare):
    timeline = bare("demo").stdout
    assert re.findall(r"(\S+)  abandoned-cart +(.*)", timeline) == [
        ("12:45:00", "Layla: abandoned-cart fired for shop_carts:1.")
    ]


def test_the_readmes_rule(bare):
    script = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "README.md").read_text())[1]
    steps, last = script.strip().rsplit("\n", 1)
    (bare.folder / "pacer").symlink_to(BINARY)
    env = bare.env | {"HOME": str(bare.folder), "PATH": f"{bare.folder}:{bare.env['PATH']}"}
    del env["PACER_DB"]
    assert "Due at" in subprocess.check_output(["sh", "-ec", steps], env=env, text=True)
    bare.db = bare.folder / "studio/pacer.db"
    bare.serve(*last.split("#")[0].split()[2:], cwd=bare.db.parent, env=env)
    bare.sql("UPDATE carts SET updated_at = strftime('%Y-%m-%d %H:%M:%f', 'now', '-7199 seconds')")
    until(lambda: bare.value("SELECT state FROM carts") == "abandoned")
