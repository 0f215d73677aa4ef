import pytest

PLAN = "/v1/members/layla/nutrition"
BODY = {"age": 30, "weight": 80, "height": 180, "activity": "moderate", "gender": "male"}
COACHED = {"calories": 1900, "protein_g": 140, "carbs_g": 190, "fat_g": 60}


def test_targets_follow_the_intake_with_floors_and_no_deficit_for_minors(site):
    tiny = {"gender": "female", "age": 70, "weight": 42, "height": 148, "activity": "sedentary"}
    cases = [
        # (800 + 1125 - 150 + 5) * 1.55 = 2759
        (BODY | {"goal": "stay_fit"}, 2760, "intake"),
        (BODY | {"goal": "lose_weight"}, 2210, "intake"),
        (BODY | {"goal": "build_muscle"}, 3030, "intake"),
        (BODY | {"goal": "lose_weight", "age": 17}, 2860, "intake"),
        (tiny | {"goal": "lose_weight"}, 1200, "intake"),
        ({"gender": "female", "goal": "lose_weight"}, 2000, "general"),
    ]
    for number, (intake, calories, basis) in enumerate(cases):
        site.join(f"m{number}", **intake)
        plan = site.service.post(f"/v1/members/m{number}/nutrition")
        assert (plan["calories"], plan["basis"]) == (calories, basis)
        from_macros = 4 * plan["protein_g"] + 4 * plan["carbs_g"] + 9 * plan["fat_g"]
        assert from_macros == pytest.approx(calories, abs=2)


def test_meal_ideas_suit_the_members_country_and_language(site):
    for id, zone, locale, dish, notice in [
        ("a", "Asia/Riyadh", "ar", "كبسة", "للعلم فقط"),
        ("b", "Africa/Cairo", "en", "Koshari", "For information only"),
        ("c", "Europe/Istanbul", "tr", "menemen", "bilgi amaçlıdır"),
    ]:
        site.join(id, timezone=zone, locale=locale)
        plan = site.service.post(f"/v1/members/{id}/nutrition")
        assert dish in plan.text and notice in plan["notice"]
        assert sum(meal["calories"] for meal in plan["meals"]) == plan["calories"]


def test_the_warning_comes_a_day_before_the_lock(site):
    site.join("layla")
    site.service.post(PLAN)
    site.travel("2027-01-16T11:59:59.999Z")
    assert site.sent() == []
    site.advance("1ms")
    assert "17 January" in site.sent("nutrition-expiring")[0]["body"]


def test_a_waiting_warning_is_dropped_after_an_upgrade_and_history_is_intact(site):
    site.join("layla", timezone="Pacific/Auckland")
    site.service.post(PLAN)
    site.service.post(PLAN)
    site.travel("2027-01-16T13:00:00Z")
    site.service.patch("/v1/members/layla", {"tier": "premium"})
    site.advance("9d")
    assert len(site.pacer.events("nutrition.expiring")) == 1
    assert site.sent("nutrition-expiring") == []
    assert len(site.service.get(f"{PLAN}/history")["items"]) == 2


def test_a_coachs_plan_takes_over_at_its_time_and_the_member_is_told(site):
    site.join("selin", role="coach")
    site.join("layla", coach="selin", tier="premium")
    coach = site.sign_in("selin")
    coach.put(PLAN, COACHED | {"starts_at": "2027-01-11T09:00:00Z"})
    site.service.post(PLAN)
    site.travel("2027-01-11T08:59:59.999Z")
    assert site.service.get(PLAN)["basis"] == "general"
    site.advance("1ms")
    assert site.service.get(PLAN)["calories"] == 1900
    site.service.put(PLAN, COACHED | {"calories": 2100})
    assert site.service.get(PLAN)["calories"] == 2100
    assert len(site.sent("nutrition-published")) == 2
