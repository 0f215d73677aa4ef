"""Meters that an admin adds, and the events that refusals leave."""

import pytest

USAGE = "/v1/members/layla/usage"
PHOTO = {"kind": "photos"}
RIYADH_MIDNIGHT = "2027-01-10T21:00:00Z"


@pytest.fixture
def gym(site):
    site.pacer("meters", "add", "photos", "--period", "day", "--anchor", "local", "--limit", 5)
    site.pacer("tiers", "set", "premium", "photos=10")
    site.join("layla", timezone="Asia/Riyadh")
    return site


def take(site, count, **options):
    return [site.service.post(USAGE, PHOTO, **options) for _ in range(count)][-1]


def standing(site):
    return site.service.get("/v1/members/layla/quota")["meters"]["photos"]


def data(site, type):
    return [event["data"] for event in site.pacer.events(type)]


def test_a_daily_meter_warns_refuses_and_resets_at_the_members_midnight(gym):
    assert [take(gym, 1)["warning"] for _ in range(5)] == [False, False, False, True, False]
    assert gym.sent("quota-warning")[0]["subject"] == "You have used 4 of your 5 photos"
    refusal = take(gym, 3, expect=429)
    assert (refusal["upgrade_to"], refusal["resets_at"]) == ("premium", RIYADH_MIDNIGHT)
    [refused] = data(gym, "quota.refused")
    assert (refused["kind"], refused["tier"], refused["limit"]) == ("photos", "freemium", 5)

    gym.travel("2027-01-10T20:59:59.999Z")
    take(gym, 1, expect=429)
    assert data(gym, "meter.reset") == []
    gym.travel(RIYADH_MIDNIGHT)
    assert data(gym, "meter.reset") == [{"kind": "photos", "used": 5}]
    assert take(gym, 5)["remaining"] == 0
    take(gym, 1, expect=429)
    assert len(data(gym, "quota.refused")) == 2


def test_a_late_row_for_a_day_that_was_reset_warns_nobody(gym):
    take(gym, 1)
    gym.travel(RIYADH_MIDNIGHT)
    gym.pacer.insert("usage", member="layla", kind="photos", amount=4, at=1799582400000)
    gym.advance("0")
    assert gym.pacer.sql("SELECT used FROM pacer_meter_periods") == [(5,)]
    assert data(gym, "quota.warning") == []


def test_an_unused_meter_has_no_rows_and_no_resets(gym):
    gym.join("omar")
    take(gym, 1)
    gym.advance("10d")
    assert gym.pacer.value("SELECT count(*) FROM pacer_meter_periods") == 1
    assert len(data(gym, "meter.reset")) == 1
    assert gym.pacer.sql("SELECT member, used, quota FROM pacer_view_meters ORDER BY 1") == [
        ("layla", 0, 5),
        ("omar", 0, 5),
    ]


def test_a_monthly_meter_follows_the_anchor_day_or_the_first(site):
    for name, anchor in [("scans", "local"), ("classes", "utc")]:
        site.pacer("meters", "add", name, "--period", "month", "--anchor", anchor, "--limit", 2)
    site.join("layla", timezone="Asia/Riyadh", quota_anchor="local", anchor_day=15)
    ends = {"scans": "2027-01-14T21:00:00Z", "classes": "2027-02-01T00:00:00Z"}
    assert {k: site.service.post(USAGE, {"kind": k})["resets_at"] for k in ends} == ends
    site.travel("2027-01-31T23:59:59.999Z")
    assert [reset["kind"] for reset in data(site, "meter.reset")] == ["scans"]
    site.advance("1ms")
    assert [reset["kind"] for reset in data(site, "meter.reset")] == ["scans", "classes"]


def test_travel_earns_no_second_reset(gym):
    take(gym, 5)
    gym.service.patch("/v1/members/layla", {"timezone": "Europe/Berlin"})
    gym.travel(RIYADH_MIDNIGHT)
    assert take(gym, 5)["resets_at"] == "2027-01-11T23:00:00Z"


def test_the_inbox_grants_history_and_explain_know_the_meter(gym):
    pacer = gym.pacer
    pacer.insert("usage", member="layla", kind="Photos", amount=2, idempotency_key="a", times=2)
    pacer.insert("usage", member="layla", kind="photos", amount=9, at="2027-01-08T12:00:00Z")
    pacer("members", "grant", "layla", "photos", 3, "--for", "1h")
    assert (standing(gym)["used"], standing(gym)["limit"]) == (2, 8)
    assert "Has used 2 of 8 photos in the day" in pacer("explain", "layla").stdout
    history = "SELECT used FROM pacer_view_usage WHERE meter = 'photos' ORDER BY started_at"
    assert pacer.sql(history) == [(9,), (2,)]
    assert "meter.reset" in pacer("simulate", "--for", "1d").stdout
    gym.advance("1h")
    assert standing(gym)["limit"] == 5

    pacer("verify")
    pacer.sql("UPDATE pacer_meter_periods SET resets_at = NULL")
    assert "unannounced" in pacer("verify", status=1).stdout


def test_a_retired_meter_is_refused_and_keeps_its_history(gym):
    take(gym, 2)
    assert gym.admin.delete("/v1/admin/meters/photos")["meters"] == []
    assert "unknown kind of usage" in take(gym, 1, expect=400)["detail"]
    assert gym.pacer.value("SELECT used FROM pacer_view_usage WHERE meter = 'photos'") == 2
    gym.advance("1d")
    gym.pacer("verify")


def test_a_locked_nutrition_plan_is_noted_once_a_day_and_not_for_the_coach(site):
    plan = "/v1/members/layla/nutrition"
    site.join("selin", role="coach")
    site.join("layla", coach="selin", timezone="Asia/Riyadh")
    site.service.post(plan)
    site.advance("7d")
    site.sign_in("selin").get(plan, expect=403)
    assert data(site, "nutrition.refused") == []
    for time, count in [("17T12:00", 1), ("17T20:59:59.999", 1), ("17T21:00", 2)]:
        site.travel(f"2027-01-{time}Z")
        site.service.get(plan, expect=403)
        assert len(data(site, "nutrition.refused")) == count
