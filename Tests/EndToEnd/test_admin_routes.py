"""Steering over the API, and the commands that do the same."""

MEMBER = "/v1/members/layla"
OVERRIDES = "/v1/admin/members/layla/overrides"


def test_an_unlock_of_nutrition_lasts_until_it_expires_or_is_revoked(site):
    site.join("layla")
    site.service.post(f"{MEMBER}/nutrition")
    site.advance("8d")
    site.service.get(f"{MEMBER}/nutrition", expect=403)
    site.admin.post(OVERRIDES, {"kind": "nutrition", "expires_in": "1h"})
    site.advance("59m59s")
    site.service.get(f"{MEMBER}/nutrition")
    site.advance("1s")
    site.service.get(f"{MEMBER}/nutrition", expect=403)

    site.pacer("members", "grant", "layla", "nutrition", "--for", "7d")
    site.service.get(f"{MEMBER}/nutrition")
    [grant] = site.admin.get(OVERRIDES)["items"]
    assert site.pacer.json("members", "overrides", "layla") == [grant]
    assert site.admin.delete(f"{OVERRIDES}/{grant['id']}")["items"] == []
    site.service.get(f"{MEMBER}/nutrition", expect=403)
    assert len(site.pacer.events("override.expired")) == 2


def test_a_flag_applies_to_the_very_next_request_and_is_audited(site):
    site.join("layla", tier="premium")
    check = f"{MEMBER}/entitlements/attachments"
    assert site.service.get(check)["allowed"]
    site.admin.put("/v1/admin/flags/attachments", {"enabled": False})
    assert not site.service.get(check)["allowed"]
    entry = site.admin.get("/v1/admin/audit")["items"][0]
    assert (entry["actor"], entry["before"], entry["after"]) == ("key:admin", True, False)


def test_a_paused_job_catches_up_when_it_is_resumed(site):
    site.join("layla")
    site.admin.post("/v1/admin/jobs/quota-reset/pause")
    site.travel("2027-02-01T00:00:00Z")
    assert site.pacer.events("quota.reset") == []
    assert site.admin.post("/v1/admin/jobs/quota-reset/resume")["changed"]
    site.advance("0")
    assert len(site.pacer.events("quota.reset")) == 1


def test_a_task_is_added_cancelled_and_retried(site):
    task = site.admin.post("/v1/admin/tasks", {"job": "kpi-report", "delay": "1h"})["id"]
    assert site.admin.post(f"/v1/admin/tasks/{task}/cancel")["state"] == "cancelled"
    site.admin.post(f"/v1/admin/runs/{task}/cancel", expect=409)
    site.admin.post(f"/v1/admin/tasks/{task}/retry")
    site.advance("0")
    [listed] = site.admin.get("/v1/admin/tasks?job=kpi-report")["items"]
    assert (listed["id"], listed["state"]) == (task, "succeeded")


def test_preferences_and_push_tokens_decide_where_a_message_goes(site):
    site.join("layla")
    layla = site.sign_in("layla")

    def channel_of_news():
        site.pacer.sql(
            "INSERT INTO pacer_inbox_messages (member, kind, subject, body) "
            "VALUES ('layla', 'news', 'Hi', 'There')"
        )
        return site.sent("news")[-1]["channel"]

    layla.post("/v1/members/me/push-tokens", {"token": "device-1"})
    assert layla.get("/v1/members/me/push-tokens")["items"] == ["device-1"]
    assert channel_of_news() == "push"
    layla.patch("/v1/members/me/preferences", {"news": "email"})
    assert layla.get("/v1/members/me/preferences")["news"] == "email"
    assert channel_of_news() == "email"
    assert layla.delete("/v1/members/me/push-tokens/device-1")["items"] == []
    layla.patch("/v1/members/me/preferences", {"password-reset": "off"}, expect=400)


def test_a_waiting_message_is_cancelled(site):
    site.pacer.sql(
        "INSERT INTO pacer_inbox_messages (address, subject, body, send_at) "
        "VALUES ('a@example.com', 'Hi', 'There', 1799600000000)"
    )
    site.advance("0")
    [message] = site.admin.get("/v1/admin/outbox?state=waiting")["items"]
    site.admin.post(f"/v1/admin/outbox/{message['id']}/cancel")
    site.advance("1d")
    assert site.sent("news") == []
    assert site.admin.get(f"/v1/admin/outbox/{message['id']}")["state"] == "dropped"
