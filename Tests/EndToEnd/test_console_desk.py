"""The support desk's pages and the tier matrix, in Chromium."""

import json

import pytest
from browser import browsing
from playwright.sync_api import expect
from test_console import DESK, arrive, audit, enter, press, visit


@pytest.fixture
def browser():
    with browsing() as browser:
        yield browser


def answer(page, opener, verb, announcing, **fields):
    """Opens a dialog, fills in the fields by their names, and agrees."""
    press(page, opener)
    dialog = page.get_by_role("dialog")
    for name, value in fields.items():
        control = dialog.locator(f"[name={name}]")
        if value is True:
            control.check()
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
    audit(page)
    dialog.get_by_role("button", name=verb, exact=True).click()
    expect(page.locator("#toast")).to_contain_text(announcing)


@pytest.mark.slow
def test_staff_help_a_member_from_their_page(site, browser):
    pacer = site.pacer
    pacer("meters", "add", "photos", "--period", "day", "--limit", 3)
    password = pacer.json("staff", "add", "Dana", "dana@example.com")["password"]
    site.join("selin", role="coach")
    site.join("layla", name="Layla")
    for _ in range(5):
        site.tries("layla@example.com", "not this one")
    site.advance("0")
    pacer("suppressions", "add", "layla@example.com")

    def member():
        return site.admin.get("/v1/members/layla")

    page = browser.open(f"{site.anyone.url}/admin", viewport=DESK)
    page.get_by_label("Email").fill("dana@example.com")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    arrive(page, "Members")
    expect(page.get_by_role("navigation", name="Main").get_by_role("link")).to_have_count(6)
    visit(page, "jobs", "No such page")
    visit(page, "members/layla", "Layla")
    audit(page)

    press(page, "Unlock", announcing="lockout has ended")
    assert site.tries("layla@example.com") == 200
    press(page, "Allow again email to layla@example.com", announcing="again")
    assert pacer.json("suppressions") == []
    expect(page.get_by_role("row", name="account-locked")).to_contain_text("layla@example.com")

    press(page, "Edit…")
    page.get_by_label("Time zone").fill("Mars/Olympus")
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Mars/Olympus")
    press(page, "Close")
    answer(page, "Edit…", "Save", "2 changes", timezone="Asia/Riyadh", locale="ar")
    assert (member()["timezone"], member()["locale"]) == ("Asia/Riyadh", "ar")

    answer(page, "Grant…", "Grant", "granted", kind="photos", amount="2")
    expect(page.get_by_role("row", name="0 of 5")).to_contain_text("Photos")
    press(page, "End the grant of photos", announcing="ended")
    answer(page, "Grant…", "Grant", "granted", kind="nutrition")
    assert [grant["kind"] for grant in member()["overrides"]] == ["nutrition"]

    answer(page, "Change tier…", "Change", "on Premium", tier="premium")
    answer(page, "Change tier…", "Change", "move to Freemium on 10 Feb", tier="freemium")
    answer(page, "Change tier…", "Change", "on Freemium", tier="freemium", atOnce=True)
    answer(page, "Change coach…", "Change", "new coach", coach="selin")
    assert (member()["tier"], member()["coach"]) == ("freemium", "selin")
    answer(page, "Change coach…", "Change", "no coach", coach="")
    assert member()["coach"] is None

    press(page, "Invite", announcing="invitation")
    assert len(site.sent("welcome")) == 1
    page.get_by_role("row", name="welcome").get_by_role("button", name="Send again").click()
    expect(page.get_by_role("row", name="welcome")).to_have_count(2)
    assert len({message["link"] for message in site.sent("welcome")}) == 2
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert json.loads(download.value.path().read_text())["member"]["id"] == "layla"

    answer(page, "Suspend…", "Suspend", "suspended", reason="Chargeback")
    assert member()["status"] == "suspended"
    press(page, "Lift the suspension", announcing="lifted")
    answer(page, "Delete…", "Delete", "deleted")
    expect(page.get_by_text("Their data is purged on 17 Jan")).to_be_visible()
    audit(page)
    press(page, "Undo the deletion", announcing="back")
    assert member()["status"] == "active"
    page.get_by_role("link", name="Changes by hand").click()
    expect(page.get_by_role("row", name="member.suspend")).to_contain_text("staff:Dana")
    for address in ("outbox", "ratings", "suppressions", "stuck"):
        visit(page, address, address.title())


def test_an_admin_works_through_ratings_suppressions_and_stuck_rows(site, browser):
    pacer = site.pacer
    site.join("selin", role="coach")
    site.join("layla", coach="selin")
    pacer.insert("activity", member="layla", kind="call", coach="selin", idempotency_key="c")
    for id in ("omar", "nobody"):
        pacer.insert("usage", member=id, kind="message")
    site.advance("0")
    [prompt] = site.service.get("/v1/members/layla")["ratings"]["open_prompts"]
    rating = {"prompt": prompt["id"], "stars": 1, "comment": "Wrong coach"}
    site.service.post("/v1/members/layla/ratings", rating)
    page = enter(browser, site.admin)

    visit(page, "ratings", "Ratings")
    audit(page)
    answer(page, f"Hide… rating {prompt['id']}", "Hide", "no longer counts", reason="A mistake")
    expect(page.get_by_role("row", name="Wrong coach")).to_contain_text("Hidden")

    visit(page, "suppressions", "Suppressions")
    answer(page, "Suppress…", "Suppress", "Nothing more", address="Layla@example.com")
    expect(page.get_by_role("link", name="layla")).to_be_visible()
    audit(page)
    press(page, "Allow again email to layla@example.com")
    expect(page.get_by_text("No address is suppressed.")).to_be_visible()

    visit(page, "stuck", "Stuck")
    audit(page)
    site.join("omar")
    omar, nobody = (row["id"] for row in pacer.json("inbox"))
    press(page, f"Retry row {omar}", announcing="tried again")
    answer(page, f"Discard… row {nobody}", "Discard", "discarded")
    assert site.service.get("/v1/members/omar/quota")["messages"]["used"] == 1
    assert pacer.json("inbox") == []

    site.service.post("/v1/members/omar/nutrition")
    pacer.sql("UPDATE pacer_members SET zone = 'Mars/Olympus' WHERE id = 'omar'")
    site.advance("6d")
    visit(page, "stuck?state=set-aside", "Stuck")
    expect(page.get_by_role("row", name="omar")).to_contain_text("Mars/Olympus")
    audit(page)
    pacer.sql("UPDATE pacer_members SET zone = 'UTC'")
    press(page, "Run nutrition-notice")
    expect(page.get_by_text("Nothing is stuck here.")).to_be_visible()


def test_an_admin_shapes_the_matrix(site, browser):
    page = enter(browser, site.admin)
    visit(page, "tiers", "Tiers")

    def add(what, shown, **fields):
        press(page, f"Add a {what}…")
        for name, value in fields.items():
            page.get_by_role("dialog").locator(f"[name={name}]").fill(value)
        press(page, "Add")
        expect(page.get_by_label(shown)).to_be_visible()

    add("tier", "Name, Family", tier="family")
    add("meter", "Photos a day, Family", meter="photos")
    add("perk", "Sauna, Family", perk="sauna")
    add("flag", "Ramadan plans", flag="ramadan_plans")
    page.get_by_label("Photos a day, Family").fill("10")
    page.get_by_label("Price to show, Family").fill("79 SAR")
    page.get_by_label("Sauna, Premium").fill("2")
    press(page, "Add a flag…", announcing="Save your changes first")
    page.get_by_label("Calls a month, Family").fill("2000")
    press(page, "Save changes")
    expect(page.get_by_role("alert")).to_contain_text("columns are saved, but Family is not")
    page.get_by_label("Calls a month, Family").fill("4")
    press(page, "Save changes", announcing="2 changes")
    audit(page)
    tiers = site.admin.get("/v1/admin/tiers")["tiers"]
    assert (tiers["family"]["photos"], tiers["family"]["price"]) == (10, "79 SAR")
    assert (tiers["family"]["perks"], tiers["premium"]["perks"]) == ({"sauna": True}, {"sauna": 2})

    answer(page, "Retire one…", "Retire", "changed", what="tiers/family")
    expect(page.get_by_label("Name, Family")).to_have_count(0)
