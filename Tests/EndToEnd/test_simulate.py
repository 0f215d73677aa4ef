"""simulate and dry runs: the real jobs, on a copy."""

import json
import re
import signal

import pytest
from api_client import Site
from harness import START, until
from web_server import WebServer

FEBRUARY = "2027-02-01T00:00:00Z"
ZONES = ["Africa/Cairo", "Asia/Riyadh", "Europe/Istanbul", "America/Havana"]


@pytest.fixture
def studio(pacer):
    rows = [
        f"m{n},m{n}@example.com,{ZONES[n % 4]},{['utc', 'local'][n % 2]},{n * 3 + 1},"
        f"{['freemium', 'premium'][n % 3 == 0]},female,stay fit,home"
        for n in range(11)
    ]
    pacer.add_members("id,email,timezone,quota_anchor,anchor_day,tier,gender,goal,location", *rows)
    pacer("tick")
    return pacer


def files(pacer):
    return sorted(path.name for path in pacer.folder.iterdir())


def without_ids(events):
    """Sends run on threads, so those of one instant may be recorded in any order."""
    for event in events:
        del event["id"]
        event["data"].pop("message", None)
    return sorted(events, key=lambda event: (event["at"], json.dumps(event)))


def test_90_days_give_the_events_of_the_real_daemon_and_change_nothing(studio):
    site = Site(studio)
    site.service.post("/v1/members/m1/nutrition")
    site.service.post("/v1/members/m2/workouts", {"workout_id": "first"})
    site.service.delete("/v1/members/m3/subscription")
    site.service.delete("/v1/members/m4")
    studio("members", "reminders", "m5", "workout=18:00 tue")
    site.anyone.post("/v1/auth/forgot", {"email": "m7@example.com"})
    site.advance("0")
    known, before, listing = studio.events()[-1]["id"], studio.dump(), files(studio)

    lines = studio("simulate", "--for", "90d", "--events").stdout.splitlines()
    report = studio.json("simulate", "--for", "90d")
    assert (studio.dump(), files(studio)) == (before, listing)

    site.advance("90d")
    real = [event for event in studio.events() if event["id"] > known]
    types = [event["type"] for event in real]
    assert {"account.purged", "nutrition.expired", "subscription.downgraded"} < set(types)
    assert report["events"] == {type: types.count(type) for type in types}
    assert report["jobs"]["quota-reset"] == types.count("quota.reset")
    assert report["messages"] == {"email": types.count("message.sent")}
    assert sum(day["total"] for day in report["days"]) == sum(report["jobs"].values())
    assert without_ids([json.loads(line) for line in lines]) == without_ids(real)


def test_nothing_leaves_the_copy(studio):
    with WebServer() as server:
        studio.configure(
            f"[Subscriber all]\nURL={server.url}\nEvents=*\nSecret=whsec_{'A' * 32}\n"
            f"[Delivery]\nFolder={studio.folder}/mail"
        )
        studio.add_job("command", "Schedule=@daily", "Command=touch ran", f"Ping={server.url}")
        studio.add_job("post", "Schedule=@daily", f"URL={server.url}")
        studio.add_job("backup", "Schedule=@daily")
        studio.add_job("leak", "Schedule=@daily", "SQL=ATTACH 'other.db' AS o; CREATE TABLE o.t(x)")
        studio.write("other.db", "")
        studio("tick")
        listing = files(studio)
        report = studio.json("simulate", "--for", "30d")
        assert "would run touch ran" in studio("run", "command", "--dry-run").stdout
        assert [report["jobs"][job] for job in ("command", "post", "backup")] == [30] * 3
        assert report["messages"]["webhook"] > 0 < report["messages"]["email"]
        assert report["events"]["job.failed"] == 30
        assert (server.requests, files(studio)) == ([], listing)
        assert (studio.folder / "other.db").read_bytes() == b""


def test_what_ifs_are_shown_as_a_difference(studio):
    outage = ("--for", "60d", "--outage", "2027-01-20..2027-03-05")
    report = studio.json("simulate", *outage)
    assert report["difference"]["events"]["plan.refreshed"] == -22
    assert report["busiest_minutes"][0]["at"] == "2027-03-05T00:00:00Z"
    assert re.search(r"plan-refresh +44 +22 +-22", studio("simulate", *outage).stdout)

    weekly = studio.write("weekly.conf", "[Plans]\nRefreshDays=7")
    report = studio.json("simulate", "--for", "30d", "--config", weekly)
    assert report["difference"]["jobs"]["plan-refresh"] == 11
    jobs = studio.write("proposed/count.job", "[Job]\nSchedule=@daily\nSQL=SELECT 1").parent
    assert studio.json("simulate", "--for", "3d", "--jobs", jobs)["difference"]["jobs"] == {
        "count": 3
    }


def test_one_members_future_is_told_in_words(studio):
    report = studio.json("simulate", "--until", FEBRUARY, "--member", "m0@example.com")
    assert {event["member"] for event in report["timeline"]} == {"m0"}
    assert report["timeline"][-1]["local"] == "2027-02-01 02:00"
    assert "quota reset" in report["timeline"][-1]["text"]
    assert report["messages"] == {"email": 1}


def test_a_live_store_stays_live_and_an_interrupt_leaves_no_copy(bare):
    bare("init")
    bare.add_members("id,email", "a,a@example.com")
    assert bare.json("simulate", "--for", "32d")["events"]["quota.reset"] in (1, 2)
    assert not bare.json("status")["sandbox"]
    assert "live store" in bare("tick", "--dry-run", "--now", "2099-01-01", status=2).stderr
    bare.add_job("busy", "Schedule=@every 1s", "SQL=SELECT 1")
    listing = files(bare)
    process = bare.start("simulate", "--for", "3000d")
    until(lambda: list(bare.folder.glob("pacer-draft*")))
    process.popen.send_signal(signal.SIGINT)
    assert process.wait() == 1
    assert set(files(bare)) <= set(listing)


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "either --until or --for"),
        (["--until", "2026-01-01"], "within ten years after"),
        (["--for", "9d", "--outage", "2027-01-12"], "not two times"),
        (["--for", "9d", "--outage", "2027-01-12..2027-03-01"], "must end between"),
    ],
)
def test_a_bad_span_is_refused(pacer, words, message):
    assert message in pacer("simulate", *words, status=2).stderr


def test_a_dry_tick_previews_the_catch_up_while_the_app_holds_the_write_lock(studio):
    before = studio.dump()
    app = studio.connect()
    app.execute("BEGIN IMMEDIATE")
    preview = studio.json("tick", "--dry-run", "--now", "2027-02-01T12:00:00Z")
    app.close()
    assert studio.dump() == before
    assert studio.json("status")["now"] == START
    quotas = next(change for change in preview["changes"] if change["table"] == "pacer_quotas")
    assert len(quotas["sample"]) == 3 < quotas["rows"]
    for row in quotas["sample"]:
        assert row["before"]["ends_at"] == row["after"]["starts_at"] < row["after"]["ends_at"]
    assert {message["kind"] for message in preview["messages"]} == {"plan-refreshed"}

    known = len(studio.events())
    studio.tick("2027-02-01T12:00:00Z")
    types = [event["type"] for event in studio.events()[known:]]
    assert preview["events"] == {type: types.count(type) for type in types}
    assert "Nothing is due" in studio("tick", "--dry-run").stdout


def test_a_dry_run_of_sql_shows_the_apps_rows_without_their_secrets(pacer):
    pacer.sql("CREATE TABLE carts (id, state, api_token)")
    pacer.sql("INSERT INTO carts VALUES (1, 'open', 'hush'), (2, 'paid', 'hush')")
    pacer.add_job("close", "SQL=UPDATE carts SET state = 'closed' WHERE state = 'open'")
    assert "id 1, state open -> closed" in pacer("run", "close", "--dry-run").stdout
    preview = Site(pacer).admin.post("/v1/admin/jobs/close/dry-run")
    assert preview["changes"][0]["rows"] == 1
    assert preview["jobs"] == [{"job": "close", "items": 1, "result": "1 row changed"}]
    assert "hush" not in preview.text
    assert pacer.sql("SELECT state FROM carts") == [("open",), ("paid",)]
    assert pacer.json("runs") == []
