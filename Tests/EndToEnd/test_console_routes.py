"""The console's sign-in, and the routes that it draws from."""

from urllib.parse import urlencode

from api_client import PASSWORD, Site

JOBS = "/v1/admin/jobs"
PAUSE = "/v1/admin/jobs/quota-reset/pause"


def knock(site, expect=200, headers=None, **fields):
    headers = {"X-CSRF-Token": "none"} | (headers or {})
    return site.anyone.post("/admin/session", urlencode(fields), headers=headers, expect=expect)


def seat(site, **fields):
    """The headers with which the console would read, and those with which it would write."""
    answer = knock(site, **fields)
    cookie = {"Cookie": answer.headers["Set-Cookie"].split(";")[0]}
    return cookie, cookie | {"X-CSRF-Token": answer["csrf_token"]}


def test_the_cookie_needs_its_token_to_write_and_opens_only_admin_routes(site):
    key, anyone = site.admin.token, site.anyone
    policy = anyone.get("/admin").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    anyone.get("/admin/files/..%2Fpages%2Fpage.js", expect=404)

    cookie = knock(site, key=key).headers["Set-Cookie"]
    assert cookie.endswith("; HttpOnly; SameSite=Strict") and key not in cookie
    secure = knock(site, key=key, headers={"X-Forwarded-Proto": "https"})
    assert secure.headers["Set-Cookie"].endswith("; Secure")
    assert anyone.post("/admin/session", f"key={key}", expect=403)["code"] == "csrf_failed"
    assert knock(site, 403, key=site.service.token)["code"] == "not_admin"
    knock(site, 401, key="pk_unknown")
    knock(site, 400)

    reading, writing = seat(site, key=key)
    anyone.get(JOBS, headers=reading)
    anyone.get("/v1/events", headers=reading, expect=401)
    anyone.using(reading["Cookie"].split("=")[1]).get(JOBS, expect=401)
    foreign = reading | {"X-CSRF-Token": secure["csrf_token"]}
    for headers in (reading, foreign, writing | {"Sec-Fetch-Site": "same-site"}):
        assert anyone.post(PAUSE, headers=headers, expect=403)["code"] == "csrf_failed"
        anyone.delete("/admin/session", headers=headers, expect=403)
    assert anyone.post(PAUSE, headers=writing)["changed"]
    anyone.delete("/admin/session", headers=writing)
    anyone.get(JOBS, headers=reading, expect=401)
    site.admin.get(JOBS)


def test_a_password_admits_only_an_admin_and_only_while_they_are_one(site):
    site.join("dana")
    dana = {"email": "dana@example.com", "password": PASSWORD}
    sessions = "/v1/members/dana/sessions"
    assert knock(site, 403, **dana)["code"] == "not_admin"
    assert site.admin.get(sessions)["items"] == []
    site.admin.patch("/v1/members/dana", {"role": "admin"})

    site.anyone.delete("/admin/session", headers=seat(site, **dana)[1])
    assert site.admin.get(sessions)["items"] == []
    knock(site, 401, key=site.sign_in("dana").token)
    for end in [
        lambda: site.admin.delete(sessions),
        lambda: site.admin.patch("/v1/members/dana", {"role": "coach"}),
    ]:
        reading, _ = seat(site, **dana)
        site.anyone.get(JOBS, headers=reading)
        end()
        site.anyone.get(JOBS, headers=reading, expect=401)

    site.admin.patch("/v1/members/dana", {"role": "admin"})
    temporary = site.admin.post("/v1/admin/members/dana/temporary-password")["password"]
    assert knock(site, 403, **dana | {"password": temporary})["code"] == "password_change_required"
    for _ in range(5):
        knock(site, 401, **dana | {"password": "not this one"})
    assert knock(site, None, **dana | {"password": temporary})["code"] == "account_locked"


def test_the_load_counts_deadlines_schedules_tasks_and_messages_by_day(pacer):
    pacer.add_job("twice", "Schedule=0 0,12 * * *", "Command=true")
    pacer.add_job("often", "Schedule=@every 10s", "Command=true")
    pacer.add_job("off", "Schedule=0 0 * * *", "Command=true", "Enabled=no")
    pacer("pause", "outbox")
    site = Site(pacer)
    site.join("layla")
    site.join("omar", timezone="Africa/Cairo", quota_anchor="local", anchor_day=15, invite=True)
    site.admin.post("/v1/admin/tasks", {"job": "twice", "delay": "2d"})

    load = site.admin.get("/v1/admin/load").json
    jobs = {job["job"]: job for job in load["jobs"]}
    days = {
        name: {day: count for day, count in zip(load["days"], job["counts"], strict=True) if count}
        for name, job in jobs.items()
    }
    assert (load["days"][0], load["days"][-1]) == ("2027-01-10", "2027-02-08")
    assert days["quota-reset"] == {"2027-01-14": 1, "2027-02-01": 1}
    assert days["outbox"] == {"2027-01-10": 1}
    assert jobs["twice"]["counts"][1:] == [2, 3] + [2] * 27
    assert [name for name, job in jobs.items() if job["capped"]] == ["often"]
    assert "off" not in jobs
    findings = site.admin.get("/v1/admin/status")["findings"]
    assert [finding["detail"] for finding in findings] == ["outbox is paused"]


def test_a_search_looks_through_a_window_at_a_time_but_finds_a_whole_address_at_once(site):
    site.join("ann")
    site.join("anna")
    site.pacer.sql("UPDATE sqlite_sequence SET seq = 50000 WHERE name = 'pacer_members'")
    site.join("joanna")

    def pages(**fields):
        page = site.admin.get(f"/v1/admin/members?{urlencode(fields)}")
        rest = pages(**fields | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [[member["id"] for member in page["items"]], *rest]

    assert pages(search="NN") == [["ann", "anna"], [], ["joanna"]]
    assert pages(search="joanna@example.com") == [["joanna"], [], []]
    assert pages(search="anna", limit=1) == [["anna"], [], [], ["joanna"]]
    assert pages(cursor=2**63 - 1) == [[]]
