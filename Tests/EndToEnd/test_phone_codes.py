import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_client import PASSWORD, Site

PHONE = "+201001234567"
NOBODY = "+201009999999"
ARABIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@pytest.fixture
def site(site):
    site.join("layla", phone=PHONE)
    return site


def ask(site, phone=PHONE, expect=202, **options):
    return site.anyone.post("/v1/auth/phone/code", {"phone": phone}, expect=expect, **options)


def new_code(site):
    ask(site)
    return site.code()


def enter(site, code, phone=PHONE, expect=200, to="login"):
    return site.anyone.post(f"/v1/auth/phone/{to}", {"phone": phone, "code": code}, expect=expect)


def test_a_code_by_sms_signs_in_once_however_it_is_typed(site):
    code = new_code(site)
    assert [(m["channel"], m["to"]) for m in site.sent("sign-in-code")] == [("sms", PHONE)]
    typed = f" {code[:3]} {code[3:]}".translate(ARABIC)
    token = enter(site, typed, phone="0020 100 123 4567")["token"]
    assert site.anyone.using(token).get("/v1/members/me")["id"] == "layla"
    assert enter(site, code, expect=401)["code"] == "code_invalid"


@pytest.mark.parametrize(("wait", "status"), [("9m59s", 200), ("10m", 401)])
def test_a_code_lasts_ten_minutes_and_is_then_cleaned_up(site, wait, status):
    code = new_code(site)
    site.advance(wait)
    enter(site, code, expect=status)
    site.advance("1h")
    assert site.pacer.value("SELECT count(*) FROM pacer_tokens WHERE purpose = 'code'") == 0


def test_asking_again_replaces_the_code_and_uses_whatsapp(site):
    first, second = new_code(site), new_code(site)
    if first != second:
        enter(site, first, expect=401)
    enter(site, second)
    ask(site)
    assert [m["channel"] for m in site.sent("sign-in-code")] == ["sms", "whatsapp", "sms"]


@pytest.mark.parametrize("phone", [PHONE, NOBODY])
def test_five_failures_bring_a_cooldown_of_thirty_minutes(site, phone):
    code = new_code(site)
    for _ in range(5):
        enter(site, "0", phone, expect=401)
    assert enter(site, code, phone, expect=429).headers["Retry-After"] == "1800"
    site.sign_in("layla")
    site.advance("29m59s")
    ask(site, phone, expect=429)
    site.advance("1s")
    ask(site, phone)


def test_an_unknown_number_gets_the_same_replies_and_limit(site):
    for expect in [202] * 5 + [429]:
        known, unknown = ask(site, PHONE, expect), ask(site, NOBODY, expect)
        assert known.text == unknown.text
    assert known.headers["Retry-After"] == "3600"
    assert {m["to"] for m in site.sent("sign-in-code")} == {PHONE}
    site.advance("1h")
    ask(site)


def test_one_client_cannot_ask_for_many_numbers(pacer):
    pacer.configure("[Accounts]\nCodesPerClient=2\n[API]\nTrustedProxies=127.0.0.1\n")
    site = Site(pacer)
    clients = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:1::1", "192.0.2.1"]
    statuses = [
        ask(site, f"+2010000000{n:02}", None, headers={"X-Forwarded-For": client}).status
        for n, client in enumerate(clients)
    ]
    assert statuses == [202, 202, 429, 202, 202]


def test_one_code_used_in_parallel_works_once(site):
    code = new_code(site)
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda _: enter(site, code, expect=None).status, range(4))
    assert sorted(statuses) == [200, 401, 401, 401]


def test_a_code_resets_the_password(site):
    code = new_code(site)
    body = {"password": "a whole new one", "confirmation": "a whole new one"}
    site.anyone.post("/v1/auth/reset", body | {"token": code}, expect=400)
    site.anyone.post(
        "/v1/auth/reset", body | {"token": enter(site, code, to="reset")["reset_token"]}
    )
    site.sign_in("layla", "a whole new one")
    old = {"email": "layla@example.com", "password": PASSWORD}
    site.anyone.post("/v1/auth/login", old, expect=401)


def test_no_code_is_in_the_store_or_the_log(site):
    code = new_code(site)
    stored = "\n".join(site.pacer.dump())
    enter(site, code)
    site.daemon.stop()
    assert not re.search(rf"\b{code}\b", stored + "".join(site.daemon.log))
    assert code.encode().hex() not in stored.lower()
