import re
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest
from api_client import PASSWORD, Site

NEW = {"password": "a new password", "confirmation": "a new password"}
ME = "/v1/members/me"


@pytest.fixture
def site(site):
    site.join("sara")
    return site


def log_in(site, password=PASSWORD, email="sara@example.com", expect=200, **more):
    body = {"email": email, "password": password} | more
    return site.anyone.post("/v1/auth/login", body, expect=expect)


def fail(site, times, email="sara@example.com"):
    for _ in range(times):
        assert log_in(site, "wrong", email, expect=401)["code"] == "invalid_credentials"


def refresh(site, grant, expect=200):
    body = {"refresh_token": grant["refresh_token"]}
    return site.anyone.post("/v1/auth/refresh", body, expect=expect)


def standing(site, grant):
    return site.anyone.using(grant["token"]).get(ME, expect=None).json.get("code", "ok")


def reset_token(site):
    site.anyone.post("/v1/auth/forgot", {"email": "sara@example.com"})
    return re.search(r"token=(.+)", site.sent("password-reset")[-1]["link"])[1]


def at_once(count, call):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: call(), range(count)))


def statuses(answers):
    return Counter(answer.status for answer in answers)


def audited(site):
    return [entry["action"] for entry in site.pacer.json("audit", "--member", "sara")]


def test_five_failures_lock_for_exactly_fifteen_minutes(site):
    fail(site, 5)
    locked = log_in(site, expect=429)
    assert (locked.headers["Retry-After"], locked["minutes_left"]) == ("900", 15)
    assert "15 minutes" in locked["title"]
    assert [mail["to"] for mail in site.sent("account-locked")] == ["sara@example.com"]
    site.advance("14m59s")
    assert log_in(site, expect=429).headers["Retry-After"] == "1"
    site.advance("1s")
    assert len(site.pacer.events("account.unlocked")) == 1
    assert standing(site, log_in(site, email=" Sara@Example.com ")) == "ok"


@pytest.mark.parametrize("email", ["nobody@example.com", "not an address", ""])
def test_a_stranger_gets_the_answers_of_a_member(site, email):
    for _ in range(6):
        member, stranger = (log_in(site, "x", e, None) for e in ("sara@example.com", email))
        assert member.text == stranger.text
    assert stranger.status == 429
    asked = [site.anyone.post("/v1/auth/forgot", {"email": e}) for e in ("sara@example.com", email)]
    assert asked[0].text == asked[1].text


def test_parallel_guesses_cannot_exceed_the_threshold(site):
    assert statuses(at_once(30, lambda: log_in(site, "wrong", expect=None))) == {401: 5, 429: 25}


def test_an_admin_unlocks_by_route_or_command(site):
    fail(site, 5)
    assert site.admin.post("/v1/admin/members/sara/unlock")["was_locked"]
    fail(site, 5)
    assert site.pacer.json("members", "unlock", "sara")["was_locked"]
    log_in(site)
    assert audited(site).count("account.unlock") == 2


def test_a_session_ends_after_thirty_idle_minutes(site):
    busy, idle = log_in(site), log_in(site)
    site.advance("29m59s")
    assert standing(site, busy) == "ok"
    assert site.pacer.events("session.expired") == []
    site.advance("1s")
    assert len(site.pacer.events("session.expired")) == 1
    assert (standing(site, busy), standing(site, idle)) == ("ok", "session_expired")
    assert standing(site, {"token": idle["token"] + "x"}) == "token_unknown"
    site.advance("31d")
    assert site.pacer.value("SELECT count(*) FROM pacer_sessions") == 0


def test_a_session_ends_on_time_without_its_job(site):
    site.pacer("pause", "session-expiry")
    grant = log_in(site)
    site.advance("30m")
    assert standing(site, grant) == "session_expired"
    assert site.pacer.events("session.expired") == []


def test_a_read_that_gains_no_time_needs_no_write_lock(site):
    grant = log_in(site)
    writer = site.pacer.connect()
    writer.execute("BEGIN IMMEDIATE")
    assert standing(site, grant) == "ok"
    writer.close()
    assert not any("cannot extend" in line for line in site.daemon.log)


def test_refresh_tokens_rotate_and_last_thirty_days(site):
    assert "refresh_token" not in log_in(site).json
    first = log_in(site, remember=True)
    site.advance("29d23h59m59s")
    second = refresh(site, first)
    assert (standing(site, first), standing(site, second)) == ("token_unknown", "ok")
    stale = site.anyone.using(second["token"]).post("/v1/auth/password", NEW, expect=403)
    assert stale["code"] == "recent_sign_in_required"
    site.advance("30d")
    assert refresh(site, second, 401)["code"] == "session_expired"


def test_a_refresh_token_works_once_and_reuse_revokes_its_family(site):
    grant, other = log_in(site, remember=True), log_in(site)
    answers = at_once(8, lambda: refresh(site, grant, None))
    assert statuses(answers) == {200: 1, 401: 7}
    winner = next(answer for answer in answers if answer.status == 200)
    refresh(site, winner, 401)
    assert (standing(site, winner), standing(site, other)) == ("token_unknown", "ok")
    assert len(site.pacer.events("session.refresh_reused")) == 1


def test_a_member_sees_and_revokes_only_their_own_devices(site):
    grants = [log_in(site, device=f"phone {n}") for n in range(12)]
    sara = site.anyone.using(grants[0]["token"])
    recent = sara.get(f"{ME}/sign-ins")["items"]
    assert [item["device"] for item in recent] == [f"phone {n}" for n in range(11, 1, -1)]
    assert [s["device"] for s in sara.get(f"{ME}/sessions")["items"] if s["current"]] == ["phone 0"]
    site.join("omar")
    site.sign_in("omar").delete(f"{ME}/sessions/{grants[1]['session']}", expect=404)
    sara.delete(f"{ME}/sessions/{grants[1]['session']}")
    site.anyone.using(grants[2]["token"]).post("/v1/auth/logout")
    assert [standing(site, g) for g in grants[1:4]] == ["token_unknown", "token_unknown", "ok"]
    assert sara.delete(f"{ME}/sessions")["revoked"] == 10
    assert {standing(site, grant) for grant in grants} == {"token_unknown"}


def test_a_reset_works_once_unlocks_and_ends_sessions(site):
    grant = log_in(site, remember=True)
    fail(site, 5)
    body = NEW | {"token": reset_token(site)}
    answers = at_once(8, lambda: site.anyone.post("/v1/auth/reset", body, expect=None))
    assert statuses(answers) == {200: 1, 400: 7}
    assert standing(site, grant) == "token_unknown"
    refresh(site, grant, 401)
    log_in(site, NEW["password"])
    assert len(site.sent("password-changed")) == 1


def test_a_change_needs_a_recent_sign_in_and_spares_only_its_session(site):
    old = log_in(site)
    site.advance("1s")
    fresh = log_in(site)
    site.advance("5m")
    site.anyone.using(old["token"]).post("/v1/auth/password", NEW, expect=403)
    site.anyone.using(fresh["token"]).post("/v1/auth/password", NEW)
    assert (standing(site, old), standing(site, fresh)) == ("token_unknown", "ok")
    log_in(site, expect=401)
    assert "password.change" in audited(site)


def test_a_deletion_ends_sessions(site):
    grant = log_in(site)
    site.pacer("members", "delete", "sara")
    assert standing(site, grant) == "token_unknown"


def test_a_temporary_password_is_good_only_for_replacing_it(site):
    before = log_in(site)
    password = site.admin.post("/v1/admin/members/sara/temporary-password")["password"]
    assert standing(site, before) == "token_unknown"
    grant = log_in(site, password, remember=True)
    assert grant["must_change_password"]
    assert "refresh_token" not in grant.json
    assert standing(site, grant) == "password_change_required"
    sara = site.anyone.using(grant["token"])
    sara.post("/v1/auth/password", dict.fromkeys(NEW, password), expect=400)
    sara.post("/v1/auth/password", NEW)
    assert standing(site, grant) == "ok"
    assert not log_in(site, NEW["password"])["must_change_password"]
    assert "password.temporary" in audited(site)


def test_a_temporary_password_lapses(site):
    password = site.pacer.json("members", "temporary-password", "sara")["password"]
    site.advance("6d23h59m59s")
    log_in(site, password)
    site.advance("1s")
    log_in(site, password, expect=401)


def test_a_linked_identity_signs_in_until_it_is_unlinked(site):
    identity = {"provider": "apple", "subject": "001234.abcdef"}
    site.join("omar")
    for _ in range(2):
        assert len(site.service.post("/v1/members/sara/identities", identity)["items"]) == 1
    site.service.post("/v1/members/omar/identities", identity, expect=409)
    grant = site.service.post("/v1/auth/identity", identity)
    assert (grant["member"], standing(site, grant)) == ("sara", "ok")
    site.service.delete("/v1/members/sara/identities/apple")
    site.service.post("/v1/auth/identity", identity, expect=404)
    assert audited(site)[:2] == ["identity.unlink", "identity.link"]


@pytest.mark.parametrize(
    ("setting", "reason"), [("ACCOUNTS", "many_accounts"), ("FAILURES", "one_address")]
)
def test_admins_hear_once_of_each_wave_of_failures(pacer, setting, reason):
    pacer.env[f"PACER_ACCOUNTS_SUSPICIOUS_{setting}"] = "4"
    site = Site(pacer)
    site.admin.post("/v1/members", {"email": "boss@example.com", "role": "admin"})
    alerts = []
    for number, pause in enumerate(["1m"] * 5 + ["1h"] + ["1m"] * 4):
        fail(site, 1, f"guess{number}@example.com")
        site.advance(pause)
        alerts.append(len(site.sent("suspicious-sign-ins")))
    assert alerts == [0, 0, 0, 1, 1, 1, 1, 1, 1, 2]
    assert [event["data"]["reason"] for event in pacer.events("security.suspicious")] == [
        reason
    ] * 2
    assert pacer.value("SELECT count(*) FROM pacer_security_scans") == 0


def test_reads_are_answered_while_hashing_is_saturated(pacer):
    pacer.env["PACER_ACCOUNTS_PASSWORD_COST"] = "12"
    site = Site(pacer)
    site.join("sara")
    sara = site.sign_in("sara")
    with ThreadPoolExecutor(60) as pool:
        guesses = [pool.submit(log_in, site, "x", f"{n}@example.com", 401) for n in range(60)]
        wait(guesses, return_when=FIRST_COMPLETED)
        sara.get(ME)
        answered = sum(guess.done() for guess in guesses)
        site.daemon.kill()
    assert 0 < answered < 50


def test_no_secret_reaches_the_store_or_the_log(pacer):
    pacer.env["PACER_LOG_LEVEL"] = "debug"
    site = Site(pacer)
    site.join("sara")
    log_in(site, "a wrong password", "typed in the wrong box", expect=401)
    first = log_in(site, remember=True)
    second = refresh(site, first)
    token = reset_token(site)
    site.anyone.post("/v1/auth/reset", NEW | {"token": token})
    temporary = site.admin.post("/v1/admin/members/sara/temporary-password")["password"]
    secrets = [PASSWORD, "a wrong password", "typed in the wrong box", NEW["password"], token]
    secrets += [temporary, site.admin.token, first["token"], second["token"]]
    secrets += first["refresh_token"].split(".") + second["refresh_token"].split(".")
    kept = b"".join(path.read_bytes() for path in pacer.folder.glob("pacer.db*") if path.is_file())
    assert b"sara@example.com" in kept
    site.daemon.stop()
    kept += "".join(site.daemon.log).encode()
    assert [secret for secret in secrets if secret.encode() in kept] == []
