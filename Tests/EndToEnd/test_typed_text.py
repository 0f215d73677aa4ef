"""Passwords, addresses and names as people type them."""

import base64
import hmac
import unicodedata

import pytest
from api_client import bcrypt, twice

COMPOSED = "şifreÇokGüçlü1"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)
LAYLA = "layla@example.com"


@pytest.mark.parametrize("chosen", [COMPOSED, DECOMPOSED])
def test_a_password_signs_in_composed_or_decomposed(site, chosen):
    site.join("layla", password=chosen)
    assert [site.tries(LAYLA, p) for p in (COMPOSED, DECOMPOSED, "sifreCokGuclu1")] == [
        200,
        200,
        401,
    ]
    site.sign_in("layla", chosen).post("/v1/auth/password", twice(COMPOSED) | {"password": chosen})


@pytest.mark.parametrize("chosen", [COMPOSED, DECOMPOSED, COMPOSED + DECOMPOSED])
def test_a_hash_of_the_bytes_as_they_were_typed_still_signs_in(site, chosen):
    prehash = base64.b64encode(hmac.digest(b"a" * 21 + b"e", chosen.encode(), "sha256")).decode()
    for id, hash in {"own": "$hmac-sha256" + bcrypt(prehash), "imported": bcrypt(chosen)}.items():
        site.join(id, password=None, password_hash=hash)
        site.sign_in(id, chosen)
        site.sign_in(id, unicodedata.normalize("NFC", chosen))
        site.sign_in(id, chosen)


def test_a_long_password_signs_in_with_its_imported_hash(site):
    long = "x" + "ş" * 63 + "y"
    site.join("layla", password=None, password_hash=bcrypt(long))
    # A slip in the part that bcrypt never read must not become the password.
    attempts = [long + "slip", long, "z" + long[1:], long]
    assert [site.tries(LAYLA, password) for password in attempts] == [200, 200, 401, 200]


@pytest.mark.parametrize(
    ("given", "stored", "typed"),
    [
        ("a@örnek.com.tr", "a@xn--rnek-4qa.com.tr", ["A@ÖRNEK.COM.TR", "a@o\u0308rnek.com.tr"]),
        (
            "a@ışık.com.tr",
            "a@" + "ışık.com.tr".encode("idna").decode(),
            ["a@Işık.com.tr", "A@IŞIK.COM.TR"],
        ),
        ("a@مثال.السعودية", "a@" + "مثال.السعودية".encode("idna").decode(), ["a@مثال.السعودية"]),
        (
            "ALİ@GMAİL.COM",
            "ali@gmail.com",
            ["alı@gmaıl.com", "ALİ@gmail.com", "ali\u0307@gmail.com"],
        ),
        ("ali@bilgi.edu.tr", "ali@bilgi.edu.tr", ["alı@bılgı.edu.tr", "ALİ@BİLGİ.EDU.TR"]),
    ],
)
def test_an_address_is_found_however_its_letters_are_typed(site, given, stored, typed):
    assert site.join("a", email=given)["email"] == stored
    for address in [stored, *typed]:
        assert site.tries(address) == 200, address
        assert site.pacer.json("members", "show", address)["id"] == "a"
    site.anyone.post("/v1/auth/forgot", {"email": typed[0]})
    assert [message["to"] for message in site.sent()] == [stored]


def test_text_that_steers_a_display_is_refused_or_escaped(site):
    site.join("selin", role="coach")
    site.service.patch("/v1/members/selin", {"name": "Sel\u202enil"}, expect=400)
    assert site.join("layla", coach="selin", name="\u202bليلى\u202c")["name"] == "ليلى"
    steering = "a\u009b31m\u202eb"
    site.pacer.sql("UPDATE pacer_members SET name = ? WHERE id = 'selin'", steering)
    prompt = site.service.post("/v1/members/layla/completed-calls", {"call": "c"})["prompt"]
    [mail] = site.sent("rating-prompt")
    assert "a31mb" in mail["subject"]
    site.service.post(
        "/v1/members/layla/ratings", {"prompt": prompt, "stars": 1, "comment": steering}
    )
    answer = site.admin.get("/v1/admin/ratings")
    assert answer["items"][0]["comment"] == steering
    commands = [
        ["ratings", "list"],
        ["ratings", "list", "--json"],
        ["members", "list"],
        ["explain", "selin"],
    ]
    for shown in [answer.text, *(site.pacer(*words).stdout for words in commands)]:
        assert not {"\u009b", "\u202e"} & set(shown)
