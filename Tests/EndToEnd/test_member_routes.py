from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_client import Site

LAYLA = "/v1/members/layla"


@pytest.fixture
def site(pacer):
    pacer.add_job("echo", "Command=cat")
    pacer.add_job("fail", "Command=false")
    site = Site(pacer)
    site.join("selin", role="coach")
    site.join("layla", coach="selin", timezone="America/New_York")
    return site


def use(site, expect=None, **options):
    return site.service.post(f"{LAYLA}/usage", {"kind": "message"}, expect=expect, **options)


def test_parallel_sends_admit_exactly_the_quota_and_more_after_the_reset(site):
    with ThreadPoolExecutor(200) as pool:
        assert Counter(pool.map(lambda _: use(site).status, range(200))) == {200: 20, 429: 180}
    refusal = use(site, 429)
    assert (refusal["resets_at"], refusal["resets_on"]) == ("2027-02-01T00:00:00Z", "2027-01-31")
    assert (refusal["upgrade_to"], refusal.headers["Retry-After"]) == ("premium", "1857600")
    site.travel("2027-01-31T23:59:59Z")
    use(site, 429)
    site.advance("1s")
    assert [use(site, 200, headers={"Idempotency-Key": "k"})["used"] for _ in range(2)] == [1, 1]


def test_a_matrix_edit_and_an_override_apply_at_once_until_it_expires(site):
    site.admin.patch("/v1/admin/tiers/freemium", {"messages": 0})
    use(site, 429)
    [entry] = site.admin.get("/v1/admin/audit?limit=1")["items"]
    assert (entry["actor"], entry["before"]["messages"]) == ("key:admin", 20)
    for grant in ({"kind": "messages", "amount": 5}, {"kind": "attachments"}):
        site.admin.post("/v1/admin/members/layla/overrides", grant | {"expires_in": "1h"})
    site.advance("59m59s")
    assert use(site, 200)["remaining"] == 4
    assert site.service.get(f"{LAYLA}/entitlements/attachments")["allowed"]
    site.advance("1s")
    use(site, 429)
    assert not site.service.get(f"{LAYLA}/entitlements/attachments")["allowed"]
    assert len(site.pacer.events("override.expired")) == 2


def test_nutrition_locks_on_time_and_an_upgrade_opens_it(site):
    site.service.post(f"{LAYLA}/nutrition")
    site.advance("6d23h59m59s")
    site.service.get(f"{LAYLA}/nutrition")
    site.advance("1s")
    assert site.service.get(f"{LAYLA}/nutrition", expect=403)["upgrade_to"] == "premium"
    site.sign_in("layla").patch("/v1/members/me", {"tier": "premium"}, expect=403)
    site.service.patch(LAYLA, {"tier": "premium"})
    site.service.get(f"{LAYLA}/nutrition")


def test_silence_brings_a_prompt_and_coaches_see_only_aggregates(site):
    site.service.post(f"{LAYLA}/chat-activity")
    site.advance("29m59s")
    assert site.service.get(LAYLA)["ratings"]["open_prompts"] == []
    site.advance("1s")
    [chat] = site.service.get(LAYLA)["ratings"]["open_prompts"]
    calls = [site.service.post(f"{LAYLA}/completed-calls", {"call": c})["prompt"] for c in "abcd"]
    layla, selin = site.sign_in("layla"), site.sign_in("selin")
    for prompt in [chat["id"], *calls]:
        layla.post("/v1/members/me/ratings", {"prompt": prompt, "stars": 4}, expect=201)
    layla.post("/v1/members/me/ratings", {"prompt": calls[0], "stars": 1}, expect=409)
    assert selin.get("/v1/members/me/rating-summary")["average"] is None
    assert not {"ratings", "account"} & set(selin.get(LAYLA).json)
    assert len(site.admin.get("/v1/admin/ratings")["items"]) == 5


def test_a_coachs_figures_move_in_steps_of_five_raters(site):
    selin, seen, prompts = site.sign_in("selin"), [], []

    def figures():
        summary = selin.get("/v1/members/me/rating-summary")
        return summary["count"], summary["average"]

    for id in "abcdef":
        site.join(id, coach="selin")
    for call, id in enumerate("abcde" + "aaabcdf" + "e"):
        path = f"/v1/members/{id}"
        prompts.append(site.service.post(f"{path}/completed-calls", {"call": str(call)})["prompt"])
        site.service.post(f"{path}/ratings", {"prompt": prompts[-1], "stars": 4 - call // 5})
        seen.append(figures())
    assert seen == [(None, None)] * 4 + [(5, 4)] * 7 + [(12, 3.25)] * 2
    for prompt in prompts[4:]:
        site.admin.post(f"/v1/admin/ratings/{prompt}/hide", {"reason": "abusive"})
    assert figures() == (None, None)


def test_lists_are_paged_and_a_coach_sees_only_their_own(site):
    site.join("omar")
    first = site.service.get("/v1/members?limit=2")
    rest = site.service.get(f"/v1/members?limit=2&cursor={first['next_cursor']}")
    assert [m["id"] for m in first["items"] + rest["items"]] == ["selin", "layla", "omar"]
    assert rest["next_cursor"] is None
    assert [m["id"] for m in site.sign_in("selin").get("/v1/members")["items"]] == ["layla"]


def test_admins_steer_jobs_tasks_and_the_outbox(site):
    admin = site.admin
    admin.post("/v1/admin/jobs/quota-reset/pause")
    site.travel("2027-02-01T00:00:00Z")
    assert admin.post("/v1/admin/jobs/quota-reset/run")["items"] == 2
    assert len(admin.get("/v1/admin/events?type=quota.reset&member=layla")["items"]) == 1

    run = admin.post("/v1/admin/jobs/echo/run", {"payload": {"n": 1}})["run"]["id"]
    task = admin.post("/v1/admin/tasks", {"job": "fail", "delay": "1m"})["id"]
    admin.post(f"/v1/admin/tasks/{task}/retry", expect=409)
    site.advance("1m")
    assert admin.get(f"/v1/admin/runs/{run}")["history"][0]["output"] == '{"n":1}'
    assert admin.post(f"/v1/admin/tasks/{task}/retry")["state"] == "queued"
    admin.get("/v1/admin/runs/999", expect=404)

    admin.post("/v1/admin/jobs/outbox/pause")
    site.advance("0")  # A run that is going carries on.
    site.service.post(f"{LAYLA}/invite")
    [message] = admin.get("/v1/admin/outbox?state=waiting")["items"]
    assert admin.post(f"/v1/admin/outbox/{message['id']}/cancel")["state"] == "dropped"


def test_the_command_line_does_the_same(site):
    pacer = site.pacer
    pacer("tiers", "set", "freemium", "messages=1")
    pacer("tiers", "flag", "attachments", "off")
    pacer("members", "edit", "layla", "locale=ar")
    matrix = site.admin.get("/v1/admin/tiers")
    assert (matrix["tiers"]["freemium"]["messages"], matrix["flags"]["attachments"]) == (1, False)
    use(site, 200)
    assert use(site, 429).headers["Content-Language"] == "ar"
