import pytest
from api_client import PASSWORD, Site

NOOR = {"email": "noor@example.com", "password": PASSWORD}


@pytest.fixture
def open_site(pacer):
    pacer.configure("[Accounts]\nSignUp=yes\nSignUpsPerClient=3\nSignInUnverified=yes\n")
    return Site(pacer)


def sign_up(site, body=NOOR, expect=202):
    return site.anyone.post("/v1/auth/signup", body, expect=expect)


def verify(site, link, expect=200):
    return site.anyone.post("/v1/auth/verify", {"token": link.split("=")[1]}, expect=expect)


def upgrade(site, id, expect):
    return site.service.patch(f"/v1/members/{id}", {"tier": "premium"}, expect=expect)


def test_sign_up_is_off_unless_enabled(site):
    assert sign_up(site, expect=403)["code"] == "signup_closed"


def test_an_address_is_verified_before_an_upgrade(open_site):
    site = open_site
    sign_up(site, NOOR | {"name": "Noor", "locale": "tr"})
    me = site.sign_in("noor").get("/v1/members/me")
    assert (me["tier"], me["role"]) == ("freemium", "member")
    assert upgrade(site, me["id"], 403)["code"] == "address_unverified"
    link = site.link("verify-address")
    assert "Adresimi doğrula" in site.anyone.get(link).text
    upgrade(site, me["id"], 403)
    assert "doğrulandı" in site.anyone.post(link).text
    assert upgrade(site, me["id"], 200)["tier"] == "premium"
    verify(site, link, expect=400)


def test_three_resends_an_hour_each_void_the_last_link(open_site):
    site = open_site
    sign_up(site)
    first, noor = site.link("verify-address"), site.sign_in("noor")
    for expect in (200, 200, 200, 429):
        noor.post("/v1/auth/verify/resend", expect=expect)
    verify(site, first, expect=400)
    site.advance("1h")
    noor = site.sign_in("noor")
    assert noor.post("/v1/auth/verify/resend")["sent"]
    verify(site, site.link("verify-address"))
    assert not noor.post("/v1/auth/verify/resend")["sent"]


def test_a_phone_is_verified_by_its_first_code(open_site):
    site, phone = open_site, {"phone": "+905321234567"}
    sign_up(site, phone)
    token = site.anyone.post("/v1/auth/phone/login", phone | {"code": site.code()})["token"]
    upgrade(site, site.anyone.using(token).get("/v1/members/me")["id"], 200)


def test_a_taken_address_gets_the_same_reply_and_keeps_its_password(open_site):
    site = open_site
    assert sign_up(site).text == sign_up(site, NOOR | {"password": "someone else's"}).text
    site.sign_in("noor")
    assert len(site.sent("password-reset")) == 1


def test_nobody_chooses_their_own_tier_or_role(open_site):
    extras = [{"tier": "premium"}, {"role": "admin"}, {"phone": "+905321234567"}]
    for extra in [*extras, {"password": None}, {"password": "short"}, {"email": ""}]:
        sign_up(open_site, NOOR | extra, expect=400)
    assert open_site.pacer.value("SELECT count(*) FROM pacer_members") == 0


def test_sign_ups_are_limited_for_each_client(open_site):
    for n, expect in enumerate([202, 202, 202, 429]):
        sign_up(open_site, NOOR | {"email": f"n{n}@example.com"}, expect)
    open_site.advance("1h")
    sign_up(open_site)


def test_invitations_go_to_one_or_to_all_who_never_signed_in(open_site):
    site, pacer = open_site, open_site.pacer
    pacer.add_members("id,email", *(f"m{n},m{n}@example.com" for n in range(150)))
    site.join("layla")
    site.sign_in("layla")
    sign_up(site)
    pacer("members", "invite", status=2)
    pacer("members", "invite", "m0", "--all", status=2)
    assert pacer.json("members", "invite", "--all") == {"invited": 150}
    assert pacer.value("SELECT count(*) FROM pacer_audit WHERE action = 'member.invite'") == 150
    assert pacer.json("members", "invite", "m0@example.com") == {"invited": 1}
    site.sent()
    site.service.post("/v1/members/m7/invite", expect=202)
    site.anyone.post(site.link("welcome"), "password=my+own+words&confirmation=my+own+words")
    site.sign_in("m7", "my own words")
    assert site.service.post("/v1/invitations")["invited"] == 149
