"""An address is proved or assigned, never just claimed."""

import pytest
from api_client import PASSWORD, Site, twice

NOOR, PHONE, NEW_PHONE = "noor@example.com", "+201001234567", "+905321234567"
ME, OWN = "/v1/members/me", "the owner's own"


@pytest.fixture
def open_site(pacer):
    pacer.configure("[Accounts]\nSignUp=yes\n")
    return Site(pacer)


@pytest.fixture
def lenient_site(pacer):
    pacer.configure("[Accounts]\nSignUp=yes\nSignInUnverified=yes\n")
    return Site(pacer)


def sign_up(site, **fields):
    body = fields if "phone" in fields else {"email": NOOR, "password": PASSWORD} | fields
    return site.anyone.post("/v1/auth/signup", body)


def verify(site, expect=200, **more):
    body = {"token": site.token("verify-address")} | more
    return site.anyone.post("/v1/auth/verify", body, expect=expect)


def recipients(site, kind):
    return [message["to"] for message in site.sent(kind)]


def test_signing_up_and_then_in_tells_nothing(open_site):
    site, answers = open_site, []
    site.join("layla", password=OWN)
    for email in (NOOR, "layla@example.com"):
        body = {"email": email, "password": PASSWORD}
        logins = [site.anyone.post("/v1/auth/login", body, expect=None) for _ in range(2)]
        answers.append([sign_up(site, email=email).text])
        logins += [site.anyone.post("/v1/auth/login", body, expect=None) for _ in range(4)]
        answers[-1] += [(login.status, login.text) for login in logins]
    assert answers[0] == answers[1]
    site.advance("15m")
    verify(site)
    site.sign_in("noor")


def test_the_page_confirms_only_with_the_password_of_the_sign_up(open_site):
    site = open_site
    sign_up(site, name="Noor")
    link = site.link("verify-address")
    assert 'type="password"' in site.anyone.get(link).text
    assert 'role="alert"' in site.anyone.post(link, "password=the+owner+guesses", expect=400).text
    verify(site, password="the owner guesses", expect=401)
    assert site.tries(NOOR) == 401
    site.anyone.post(link, "password=" + PASSWORD.replace(" ", "+"))
    assert site.sign_in("noor").get(ME)["name"] == "Noor"


def test_an_account_without_a_password_confirms_by_its_present_address(site):
    site.service.post("/v1/members", {"phone": PHONE})
    member = site.sign_in_by_code(PHONE)
    member.patch(ME, {"email": NOOR})
    link = site.link("verify-address")
    page = site.anyone.get(link).text
    assert "that your account has now" in page and PHONE[1:] not in page
    assert "does not match" in site.anyone.post(link, f"password={NOOR}", expect=400).text
    verify(site, password=OWN, expect=401)
    site.anyone.post(link, "password=%2B20+100+123+4567")
    assert member.get(ME)["email"] == NOOR


def test_the_owners_reset_clears_what_a_stranger_left(lenient_site):
    site = lenient_site
    sign_up(site, name="Stranger")
    stranger = site.sign_in("noor")
    stranger.patch(ME, {"phone": PHONE})
    stranger.patch(ME, {"phone_code": site.code("verify-phone")})
    stranger.post(f"{ME}/push-tokens", {"token": "theirs"})
    stranger.patch(f"{ME}/preferences", {"all": "off"})
    site.anyone.post("/v1/auth/phone/code", {"phone": PHONE})
    by_code = site.anyone.post("/v1/auth/phone/reset", {"phone": PHONE, "code": site.code()})
    site.anyone.post("/v1/auth/reset", twice(PASSWORD) | {"token": by_code["reset_token"]})
    stranger = site.sign_in_by_code(PHONE)
    assert not stranger.get(ME)["account"]["verified"]

    site.reset(NOOR, OWN)
    stranger.get(f"{ME}/export", expect=401)
    codes = len(site.sent("sign-in-code"))
    site.anyone.post("/v1/auth/phone/code", {"phone": PHONE})
    assert len(site.sent("sign-in-code")) == codes
    owner = site.sign_in("noor", OWN)
    me = owner.get(ME)
    assert (me["phone"], me["name"], me["account"]["verified"]) == (None, None, True)
    assert owner.get(f"{ME}/push-tokens")["items"] == []
    assert owner.get(f"{ME}/preferences")["all"] == "auto"


def test_a_strangers_birth_date_does_not_lock_the_owner_out(open_site):
    site, infant = open_site, {"birth_date": "2026-06-01"}
    sign_up(site, **infant)
    site.reset(NOOR, OWN)
    assert site.sign_in("noor", OWN).get(f"{ME}/consents")["age"] is None
    sign_up(site, phone=PHONE, **infant)
    sign_up(site, phone=PHONE, name="Owner")
    assert site.sign_in_by_code(PHONE).get(ME)["name"] == "Owner"
    sign_up(site, phone=NEW_PHONE, **infant)
    site.advance("1h")
    assert site.sign_in_by_code(NEW_PHONE).get(ME)["status"] == "active"


def test_a_minor_who_proves_their_own_sign_up_still_waits_for_a_guardian(open_site):
    site, minor = open_site, {"birth_date": "2015-06-01"}
    sign_up(site, **minor)
    verify(site)
    site.reset(NOOR, OWN)
    assert site.tries(NOOR, OWN) == 403
    sign_up(site, phone=PHONE, **minor)
    for _ in range(2):
        site.anyone.post("/v1/auth/phone/login", {"phone": PHONE, "code": site.code()}, expect=403)
        site.advance("2h")
        site.anyone.post("/v1/auth/phone/code", {"phone": PHONE})


CLAIMS = {
    "import": lambda site, id: site.pacer.add_members("email,name,role", f"{NOOR},Noor,admin"),
    "import by id": lambda site, id: site.pacer.add_members("id,email,name", f"n,{NOOR},Noor"),
    "inbox": lambda site, id: site.pacer.insert("members", member=id, email=NOOR, name="Noor"),
    "inbox by id": lambda site, id: site.pacer.insert(
        "members", member="n", email=NOOR, name="Noor"
    ),
    "add": lambda site, id: site.service.post("/v1/members", {"email": NOOR, "name": "Noor"}),
    "edit": lambda site, id: site.pacer("members", "edit", NOOR, "role=coach", "name=Noor"),
}


@pytest.mark.parametrize("way", CLAIMS)
def test_staffs_claim_voids_an_unproved_sign_up(lenient_site, way):
    site = lenient_site
    sign_up(site)
    stranger, link = site.sign_in("noor"), site.token("verify-address")
    CLAIMS[way](site, stranger.get(ME)["id"])
    site.advance("0")
    stranger.get(ME, expect=401)
    verify(site, token=link, expect=400)
    assert site.tries(NOOR) == 401
    site.reset(NOOR, OWN)
    assert site.sign_in("noor", OWN).get(ME)["name"] == "Noor"
    site.advance("8d")
    assert site.pacer.value("SELECT count(*) FROM pacer_members") == 1


def only_id(site):
    return site.pacer.value("SELECT id FROM pacer_members")


def test_a_phone_from_staff_does_not_let_the_sign_ups_password_in(open_site):
    site = open_site
    sign_up(site)
    site.service.patch(f"/v1/members/{only_id(site)}", {"phone": PHONE})
    site.sign_in_by_code(PHONE)
    assert site.tries(NOOR) == 401
    site.join("noor", password=OWN)
    site.advance("8d")
    me = site.sign_in_by_code(PHONE).get(ME)
    assert (me["email"], me["account"]["has_password"]) == (None, False)


@pytest.mark.parametrize("given", [{}, {"phone": PHONE}])
def test_an_email_from_staff_does_not_prove_the_sign_ups_phone(open_site, given):
    sign_up(open_site, phone=PHONE)
    member = open_site.service.patch(f"/v1/members/{only_id(open_site)}", {"email": NOOR} | given)
    assert member["phone"] == given.get("phone")


def test_an_import_invites_the_owner_of_a_sign_up_that_it_clears(open_site):
    sign_up(open_site)
    for _ in range(2):
        open_site.pacer.add_members("email", NOOR, options=["--invite"])
        assert recipients(open_site, "welcome") == [NOOR]


def test_a_displaced_sign_up_is_not_undeleted_without_an_address(open_site):
    sign_up(open_site)
    displaced = only_id(open_site)
    open_site.join("noor")
    assert "only address" in open_site.pacer("members", "undelete", displaced, status=2).stderr


def test_a_new_email_waits_for_its_link_and_the_old_one_is_told(site):
    site.join("layla", name="Buy cheap pills")
    layla, elsewhere = site.sign_in("layla"), site.sign_in("layla")
    me = layla.patch(ME, {"email": NOOR})
    assert (me["email"], me["account"]["pending_email"]) == ("layla@example.com", NOOR)
    assert (recipients(site, "verify-address"), site.tries(NOOR)) == ([NOOR], 401)
    assert recipients(site, "address-change") == ["layla@example.com"]
    assert "pills" not in "".join(m.read_text() for m in site.pacer.folder.glob("*-mail/*"))
    assert "layla@" not in site.anyone.get(site.link("verify-address")).text
    verify(site)
    assert (layla.get(ME)["email"], layla.get(ME)["account"]["pending_email"]) == (NOOR, None)
    elsewhere.get(ME, expect=401)
    assert recipients(site, "address-change") == ["layla@example.com"] * 2


def test_a_new_phone_waits_for_its_code_in_the_members_own_session(site):
    site.join("layla", phone=PHONE)
    layla = site.sign_in("layla")
    assert layla.patch(ME, {"phone": NEW_PHONE})["phone"] == PHONE
    code = site.code("verify-phone")
    assert (recipients(site, "verify-phone"), recipients(site, "address-change")) == (
        [NEW_PHONE],
        [PHONE],
    )
    site.anyone.post("/v1/auth/phone/login", {"phone": NEW_PHONE, "code": code}, expect=401)
    layla.patch(ME, {"phone_code": "0"}, expect=401)
    assert layla.patch(ME, {"phone": NEW_PHONE, "phone_code": code})["phone"] == NEW_PHONE
    layla.patch(ME, {"phone": PHONE})
    statuses = [layla.patch(ME, {"phone_code": "0"}, expect=None).status for _ in range(6)]
    assert statuses == [401] * 5 + [429]


@pytest.mark.parametrize("remedy", ["reset", "change", "change here", "sign out", "take back"])
def test_the_owner_can_stop_a_change_that_waits(site, remedy):
    site.join("layla")
    here = site.sign_in("layla")
    here.patch(ME, {"email": NOOR})
    site.sent()
    {
        "change here": lambda: here.post("/v1/auth/password", twice(OWN)),
        "take back": lambda: here.patch(ME, {"email": "layla@example.com"}),
        "reset": lambda: site.reset("layla@example.com", OWN),
        "change": lambda: site.sign_in("layla").post("/v1/auth/password", twice(OWN)),
        "sign out": lambda: site.sign_in("layla").delete(f"{ME}/sessions"),
    }[remedy]()
    verify(site, expect=400)


def test_email_and_phone_can_change_together(site):
    site.join("layla", phone=PHONE)
    layla = site.sign_in("layla")
    layla.patch(ME, {"email": NOOR, "phone": NEW_PHONE})
    verify(site)
    me = layla.patch(ME, {"phone_code": site.code("verify-phone")})
    assert (me["email"], me["phone"]) == (NOOR, NEW_PHONE)


def test_a_taken_address_is_answered_alike_and_changes_are_throttled(site):
    site.join("noor")
    site.join("layla")
    layla = site.sign_in("layla")
    free, taken = (layla.patch(ME, {"email": to}).text for to in ("free@example.com", NOOR))
    assert free.replace("free@", "noor@") == taken
    assert verify(site, expect=409)["code"] == "email_taken"
    statuses = [
        layla.patch(ME, {"email": f"{n}@example.com"}, expect=None).status for n in range(4)
    ]
    assert statuses == [200, 200, 200, 429]


def test_proof_takes_an_address_from_an_unproved_sign_up(open_site):
    site = open_site
    sign_up(site)
    site.join("layla", password=OWN)
    site.sign_in("layla", OWN).patch(ME, {"email": NOOR})
    verify(site)
    assert (site.tries(NOOR), site.tries(NOOR, OWN)) == (401, 200)


def test_a_guardian_is_someone_else_and_is_sent_no_free_text(open_site):
    site = open_site
    kid = {"email": "kid@gmail.com", "password": PASSWORD, "birth_date": "2015-06-01"}
    for own in ("kid+mum@gmail.com", "k.i.d@googlemail.com"):
        site.anyone.post("/v1/auth/signup", kid | {"guardian_email": own}, expect=400)
    sign_up(site, **kid, guardian_email="mum@example.com", name="Your parcel waits at evil.example")
    site.anyone.post("/v1/auth/forgot", {"email": kid["email"]})
    assert len(site.sent()) == 3
    assert "parcel" not in "".join(m.read_text() for m in site.pacer.folder.glob("*-mail/*"))
