"""Tiers, perks and flags that an admin adds."""

import json

import pytest

MATRIX = "/v1/admin/tiers"


def add_family(pacer, *more):
    return pacer.json("tiers", "add", "family", "--like", "premium", *more)


def test_a_tier_starts_as_a_copy_just_above_its_model(pacer):
    matrix = add_family(pacer, "price=79 SAR a month", "name.ar=العائلة", "perk.sauna=yes")
    assert matrix["order"] == ["freemium", "premium", "family", "smart_premium"]
    family, premium = matrix["tiers"]["family"], matrix["tiers"]["premium"]
    assert (family["name"], family["price"], family["perks"]) == (
        "Family",
        "79 SAR a month",
        {"sauna": True},
    )
    assert (family["messages"], family["calls"]) == (premium["messages"], premium["calls"])
    [(place, name, perks)] = pacer.sql(
        "SELECT place, name, perks FROM pacer_view_tiers WHERE tier = 'family'"
    )
    assert (place, name, json.loads(perks)) == (2, "Family", {"sauna": True})
    moved = pacer.json("tiers", "set", "family", "above=smart_premium", "perk.sauna=")
    assert (moved["order"][-1], moved["tiers"]["family"]["perks"]) == ("family", {})


def test_its_place_decides_what_is_an_upgrade_and_it_retires_once_nobody_has_it(site):
    pacer, subscription = site.pacer, "/v1/members/layla/subscription"
    add_family(pacer, "name.ar=العائلة")
    site.join("layla", tier="Premium", locale="ar")
    site.sign_in("layla").put(subscription, {"tier": "family"}, expect=403)
    assert site.service.put(subscription, {"tier": "family"})["tier"] == "family"
    site.advance("1h")
    assert "العائلة" in site.sent("subscription-changed")[-1]["subject"]
    assert "layla" in pacer("tiers", "retire", "family", status=2).stderr

    site.service.put(subscription, {"tier": "smart_premium"})
    waiting = site.service.put(subscription, {"tier": "family"})
    assert (waiting["tier"], waiting["next_tier"]) == ("smart_premium", "family")
    assert site.admin.delete(f"{MATRIX}/family", expect=409)["code"] == "tier_in_use"
    site.service.post(f"{subscription}/refund")
    assert "family" not in site.admin.delete(f"{MATRIX}/family")["order"]
    site.service.put(subscription, {"tier": "family"}, expect=400)
    pacer("verify")


def test_an_import_and_the_inbox_know_an_added_tier_by_its_key_or_its_name(pacer):
    add_family(pacer, "name=Family Plus")
    pacer.add_members("id,email,tier", "a,a@example.com,family", "b,b@example.com,FAMILY PLUS")
    pacer.insert("members", member="c", email="c@example.com", tier="Family")
    pacer.insert("members", member="d", email="d@example.com", tier="famly")
    pacer("tick")
    assert pacer.sql("SELECT DISTINCT tier, count(*) FROM pacer_view_members") == [("family", 3)]
    [rejected] = pacer.json("inbox")
    assert rejected["member"] == "d" and "'family'" in rejected["reason"]


def test_a_member_reads_the_matrix_in_their_language(site):
    site.admin.post(MATRIX, {"tier": "Gold Club", "price": "$9", "names": {"tr": "Altın"}})
    site.admin.put("/v1/admin/flags/ramadan_plans", {"enabled": True})
    site.join("emre", locale="tr")
    site.anyone.get("/v1/tiers", expect=401)
    paywall = site.sign_in("emre").get("/v1/tiers")
    gold = paywall["tiers"]["gold_club"]
    assert (gold["name"], gold["price"], paywall["flags"]["ramadan_plans"]) == ("Altın", "$9", True)
    assert site.service.get("/v1/tiers")["tiers"]["gold_club"]["name"] == "Gold Club"
    assert "ramadan_plans" not in site.admin.delete("/v1/admin/flags/ramadan_plans")["flags"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("add Premium", "already goes by"),
        ("add 24h", "cannot name a tier"),
        ("add gold --like platinum", "unknown tier"),
        ("set premium name=Freemium", "already goes by"),
        ("set premium sauna=yes", "perk.NAME"),
        ("set premium name.xx=X", "unknown language"),
        ("set freemium above=premium", "cannot go above"),
        ("retire freemium", "it stays"),
        ("flag attachment off", "'attachments'"),
        ("flag attachments remove", "Turn it off"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(pacer, words, complaint):
    before = pacer.json("tiers")
    assert complaint in pacer("tiers", *words.split(), status=2).stderr
    assert pacer.json("tiers") == before
