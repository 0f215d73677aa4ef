"""Hashes that Django itself has made."""

import hashlib

import pytest
from api_client import bcrypt
from django.contrib.auth import hashers
from test_import import refusal

PASSWORD = "şifre كلمة " * 8
STORED = "SELECT password_hash FROM pacer_accounts"
HASHES = {
    "pbkdf2": lambda: hashers.PBKDF2PasswordHasher().encode(PASSWORD, "salt", 1000),
    "pbkdf2 with sha1": lambda: hashers.PBKDF2SHA1PasswordHasher().encode(PASSWORD, "salt", 1000),
    "scrypt": lambda: hashers.ScryptPasswordHasher().encode(PASSWORD, "salt"),
    "bcrypt": lambda: "bcrypt_sha256$" + bcrypt(hashlib.sha256(PASSWORD.encode()).hexdigest()),
}


@pytest.mark.parametrize("scheme", HASHES)
def test_a_hash_signs_its_member_in_and_is_then_upgraded(site, scheme):
    lines = ["email,password", f"a@example.com,{HASHES[scheme]()}"]
    site.pacer.add_members(*lines)
    assert (
        site.tries("a@example.com", PASSWORD[:-1]) == site.tries("b@example.com", PASSWORD) == 401
    )
    assert site.tries("a@example.com", PASSWORD) == 200
    assert site.pacer.add_members(*lines)["unchanged"] == 1
    assert site.pacer.value(STORED).startswith("$hmac-sha256$2b$")
    assert site.tries("a@example.com", PASSWORD) == 200


@pytest.mark.parametrize(
    "stored, cause",
    [
        (f"argon2$argon2id$v=19$m=102400,t=2,p=8${'c' * 22}${'a' * 43}", "Argon2 hashes"),
        (f"$argon2id$v=19$m=65536,t=3,p=4${'c' * 22}${'a' * 43}", "and invite the member"),
        (f"pbkdf2_sha256$2000000000$salt${'a' * 43}=", "out of range"),
        (f"pbkdf2_sha256$1000$salt${'a' * 24}", "not a whole pbkdf2_sha256 hash"),
        (f"scrypt$4194304$salt$8$1${'a' * 86}==", "out of range"),
    ],
)
def test_a_hash_that_cannot_be_checked_is_refused_unquoted(pacer, stored, cause):
    message = refusal(pacer, "email,password_hash", f'a@example.com,"{stored}"')
    assert cause in message and "aaaa" not in message
