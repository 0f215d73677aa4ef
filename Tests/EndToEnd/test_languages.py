"""A language as files alone, and texts that are overridden one at a time."""

import re
import shutil

import pytest
from api_client import PASSWORD
from harness import ROOT

INTAKE = {"gender": "female", "goal": "stay_fit", "location": "home"}
FOR_ADMINS = [
    "dead-letters",
    "job-failed",
    "job-missed",
    "job-output",
    "job-recovered",
    "job-slow",
    "job-stale",
    "kpi-report",
    "paid-cap",
    "sending-paused",
    "suspicious-sign-ins",
    "test",
    "webhook-disabled",
]


@pytest.fixture
def folder(pacer):
    pacer.env["PACER_JOBS"] = str(pacer.folder / "jobs")
    (pacer.folder / "jobs").mkdir()
    return pacer.folder / "jobs"


@pytest.fixture
def french(folder):
    shutil.copytree(ROOT / "docs/examples/french", folder / "french")


def preview(pacer, kind, locale, *more):
    return pacer.json("outbox", "preview", kind, "--locale", locale, *more)


def test_the_french_example_works_from_invitation_to_plan(french, site):
    body = {"id": "zoe", "name": "Zoé", "email": "zoe@example.com", "timezone": "Europe/Brussels"}
    assert site.service.post("/v1/members", body | {"locale": "Français"})["locale"] == "fr"
    [welcome] = site.sent("welcome")
    assert "Bonjour Zoé" in welcome["body"]
    assert re.search(r"janvier 2027 à \d\d h \d\d \(heure de Bruxelles\)", welcome["body"])
    page = site.anyone.get(site.link("welcome")).text
    assert '<html lang="fr" dir="ltr">' in page and "Choisissez votre mot de passe" in page
    passwords = {"password": PASSWORD, "confirmation": PASSWORD, "token": site.token("welcome")}
    site.anyone.post("/v1/auth/reset", passwords)

    zoe = site.sign_in("zoe")
    zoe.post("/v1/members/me/intake", INTAKE)
    plan = zoe.get("/v1/members/me/plan")
    assert plan["title"] == "Garder la forme à la maison"
    assert plan["workouts"][0]["title"] == "Corps entier A"
    zoe.post("/v1/members/me/usage", {"kind": "call"})
    refusal = zoe.post("/v1/members/me/usage", {"kind": "call"}, expect=429)
    assert refusal["title"] == "Votre quota est épuisé. Il se renouvelle le 1er février 2027."


def test_check_lists_only_what_the_french_example_lacks(french, pacer):
    checked = pacer("check")
    assert "Not yet in fr" in checked.stdout and checked.stderr == ""
    [gaps] = pacer.json("check")["untranslated"]
    assert (gaps["language"], gaps["messages"]) == ("fr", FOR_ADMINS)
    assert "Burpee" in gaps["terms"] and "Plank" not in gaps["terms"]
    assert "not_sandbox" in gaps["phrases"] and "Months" not in gaps["phrases"]


def test_every_message_can_be_filled_in_every_language(french, pacer):
    kinds = [path.stem for path in (ROOT / "docs/examples/french").glob("*.message")]
    for kind in kinds:
        texts = [preview(pacer, kind, locale) for locale in ("en", "ar", "tr", "fr")]
        assert len({text["subject"] for text in texts}) == 4, kind
    assert preview(pacer, "subscription-changed", "en")["subject"] == "You are now on [tier_name]"
    assert "with [coach_name]?" in preview(pacer, "rating-prompt", "en")["subject"]


def test_plans_are_in_their_readers_language(site):
    site.join("selin", role="coach", locale="tr")
    site.join("layla", coach="selin", locale="ar")
    site.service.post("/v1/members/layla/intake", INTAKE)
    path = "/v1/members/layla/plan"
    assert site.service.get(path)["title"] == "الحفاظ على اللياقة في المنزل"
    assert site.sign_in("selin").get(path)["title"] == "Evde formda kalma"
    assert site.service.get(path, headers={"Accept-Language": "en"})["title"] == "Stay fit at home"
    exercises = site.sign_in("layla").get(path)["workouts"][0]["exercises"]
    assert not any(exercise["name"].isascii() for exercise in exercises)
    listed = site.anyone.get("/v1/exercises", headers={"Accept-Language": "tr"})["items"]
    assert (listed[0]["id"], listed[0]["name"]) == ("push-up", "Şınav")
    assert "Evde" in site.pacer("members", "plan", "layla", "--locale", "tr").stdout


def test_one_line_overrides_a_subject_a_phrase_or_the_digits(folder, pacer, request):
    before = preview(pacer, "account-locked", "en")
    (folder / "account-locked.message").write_text("[en]\nSubject: Hold on\n")
    (folder / "ar.language").write_text("[Language]\nDigits=٠١٢٣٤٥٦٧٨٩\n")
    (folder / "en.language").write_text("[Phrases]\ntoken_missing=Who goes there?\n")
    after = preview(pacer, "account-locked", "en")
    assert (after["subject"], after["body"]) == ("Hold on", before["body"])
    assert "١٠ يناير ٢٠٢٧" in preview(pacer, "account-locked", "ar")["body"]
    site = request.getfixturevalue("site")
    assert site.anyone.get("/v1/tiers", expect=401)["title"] == "Who goes there?"
    site.join("layla", locale="ar", phone="+966501234567")
    site.anyone.post("/v1/auth/phone/code", {"phone": "+966501234567"})
    [sent] = site.sent("sign-in-code")
    assert sent["code"].isascii() and sent["code"] in sent["body"] and "Pacer" in sent["body"]


def test_a_broken_or_lost_pack_leaves_its_members_with_english(folder, pacer):
    pack = folder / "ur.language"
    pack.write_text("[Language]\nDirection=rtl\n[Phrases]\ntoken_mising=x\n")
    pacer.add_members("id,email,locale", "a,a@example.com,ur")
    assert "'token_missing'" in pacer("check").stdout
    pack.write_text("[Language]\nMonths=a, b\n")
    assert "ur.language:2: Months has 2 names" in pacer("check", status=2).stderr
    pack.unlink()
    assert "'ur', which has no file" in pacer("check").stdout
    assert "Hello" in pacer("outbox", "preview", "welcome", "--member", "a").stdout


def test_the_folders_own_files_win_over_a_packs(french, folder, pacer):
    (folder / "password-reset.message").write_text("[fr]\nSubject: À moi\n")
    (folder / "fr.language").write_text("[Language]\nTime={hour}.{minute}\n")
    (folder / "order.message").write_text("[en]\nSubject: Order\n\nIt ships.\n")
    (folder / "french/order.message").write_text("[fr]\nSubject: Commande\n\nElle part.\n")
    text = preview(pacer, "password-reset", "fr")
    assert text["subject"] == "À moi" and "à 12.00" in text["body"]
    assert preview(pacer, "order", "fr")["subject"] == "Commande"


def test_check_finds_what_a_translator_forgot(french, folder, pacer):
    (folder / "de.language").write_text("[Language]\nNames=French\n")
    (folder / "sign-in-code.message").write_text("[de]\nSubject: Code\n\nHallo\n")
    report = pacer.json("check")
    assert "Names has one that fr has too" in str(report["warnings"])
    assert "[de] leaves out {code}" in str(report["warnings"])
    assert report["untranslated"][0]["phrases"][:3] == ["Months", "DateTime", "Zone"]


def test_a_broken_language_file_mixes_no_languages(french, folder, pacer):
    with (folder / "french/fr.language").open("a") as file:
        file.write("Oops\n")
    assert preview(pacer, "welcome", "fr")["body"] == preview(pacer, "welcome", "en")["body"]
