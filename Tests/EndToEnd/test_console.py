"""Journeys through the operator console, in Chromium."""

import os
import re
from pathlib import Path

import pytest
from api_client import PASSWORD, Client
from browser import browsing
from harness import PATIENCE, until
from playwright.sync_api import expect

AUDIT = Path(__file__).with_name("accessibility.js").read_text()
DESK = {"width": 1280, "height": 800}
TABLET = {"width": 800, "height": 800}
NARROWEST = {"width": 320, "height": 640}
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def browser():
    with browsing() as browser:
        yield browser


def enter(browser, client):
    page = browser.open(f"{client.url}/admin", viewport=DESK)
    page.get_by_label("Admin or support key").fill(client.token)
    page.keyboard.press("Enter")
    arrive(page, "Overview")
    return page


def arrive(page, title):
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)


def visit(page, address, title):
    page.evaluate("address => { location.hash = address }", f"#/{address}")
    arrive(page, title)


def press(page, name, announcing=None):
    page.get_by_role("button", name=name, exact=True).click()
    if announcing:
        expect(page.locator("#toast")).to_contain_text(announcing)


def audit(page):
    for size, scheme in [(NARROWEST, "dark"), (TABLET, "dark"), (DESK, "light")]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(AUDIT) == [], (page.url, size, scheme)


@pytest.mark.slow
def test_the_served_demo_is_lively_accessible_and_can_be_mended_and_reset(bare, browser):
    demo = bare.start("demo", "--serve", "--db", bare.db, "--listen", "127.0.0.1:0")
    demo.await_log("ready")
    printed = "".join(demo.popen.stdout.readline() for _ in range(4))
    admin = Client(*re.search(r"http://(\S+)/admin\s+Admin key\s+(\S+)", printed).groups())
    page = enter(browser, admin)
    expect(page.get_by_text("DEMO", exact=True)).to_be_visible()
    expect(page.get_by_text("3 things need attention")).to_be_visible()
    assert page.get_by_role("img", name="Lateness").locator("rect").count() > 40
    assert page.get_by_role("img", name="over 30 days").locator("rect").count() > 60
    audit(page)
    for address in ("jobs", "runs", "load", "outbox", "members", "tiers", "audit"):
        visit(page, address, address.title())
        audit(page)
    for address, title in [("jobs/crm-sync", "crm-sync"), ("members/omar", "Omar")]:
        visit(page, address, title)
        audit(page)

    visit(page, "overview", "Overview")
    page.get_by_role("link", name="View: send-invoice failed").click()
    expect(page.get_by_text("The renderer did not answer")).to_be_visible()
    audit(page)
    press(page, "Retry")
    expect(page.get_by_text("Invoice written")).to_be_visible()

    visit(page, "outbox?state=dead", "Outbox")
    page.get_by_role("link", name="account-locked").click()
    arrive(page, "account-locked")
    expect(page.get_by_role("cell", name="The mailbox is full")).to_be_visible()
    audit(page)
    page.get_by_role("button", name="Retry message").click()
    expect(page.locator("dl").get_by_text("Sent")).to_be_visible()

    visit(page, "jobs/nutrition-lock", "nutrition-lock")
    press(page, "Pause nutrition-lock", announcing="paused")
    press(page, "+1 day", announcing="9 Feb 2027, 09:00")
    expect(page.get_by_text("Tue, 9 Feb 2027, 09:00 UTC", exact=True)).to_be_visible()
    locks = bare.events("nutrition.expired")
    press(page, "Dry run nutrition-lock")
    expect(page.get_by_role("dialog")).to_contain_text("nutrition.expired")
    audit(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Dry run")).to_be_focused()
    assert bare.events("nutrition.expired") == locks
    press(page, "Resume nutrition-lock", announcing="resumed")
    visit(page, "overview", "Overview")
    expect(page.get_by_text("Nothing needs attention")).to_be_visible()
    press(page, "Reset…")
    audit(page)
    press(page, "Reset")
    expect(page.get_by_text("3 things need attention")).to_be_visible()
    assert admin.get("/v1/admin/status")["members"] > 150
    assert all(url.startswith(admin.url) for url in browser.requests)
    assert demo.stop() == 0


def test_an_admin_steers_jobs_and_tiers_by_keyboard_under_their_own_name(site, browser):
    site.admin.post(
        "/v1/members",
        {"id": "dana", "email": "dana@example.com", "password": PASSWORD, "role": "admin"},
    )
    page = browser.open(f"{site.anyone.url}/admin#/jobs", viewport=DESK)
    page.get_by_label("Email").fill("dana@example.com")
    page.get_by_label("Password").fill("not this one")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("password")
    audit(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Jobs")).to_be_focused()

    page.get_by_role("button", name="Run quota-reset", exact=True).focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    resume = page.get_by_role("button", name="Resume quota-reset")
    expect(resume).to_be_focused()
    expect(resume).to_have_css("outline-style", "solid")

    visit(page, "tiers", "Tiers")
    page.get_by_label("Messages a month, Freemium").fill("25")
    page.get_by_label("Calls a month, Premium").fill("")
    page.get_by_label("Rating prompts").uncheck()
    press(page, "Save changes", announcing="3 changes")
    matrix = site.admin.get("/v1/admin/tiers").json
    assert matrix["tiers"]["freemium"]["messages"] == 25
    assert matrix["tiers"]["premium"]["calls"] is None
    assert matrix["flags"] == {"attachments": True, "rating_prompts": False}
    visit(page, "audit", "Audit")
    expect(page.get_by_role("row", name="job.pause")).to_contain_text("admin:dana")
    expect(page.get_by_role("row", name="20 → 25")).to_contain_text("admin:dana")

    # The fake clock carries the session past its idle limit.
    press(page, "Go to…")
    page.get_by_label("Time in UTC").fill("2027-02-01T00:05")
    audit(page)
    press(page, "Move")
    expect(page.get_by_role("alert")).to_have_text("Your sign-in has ended.")
    page.get_by_label("Admin or support key").fill(site.admin.token)
    page.keyboard.press("Enter")
    arrive(page, "Audit")

    visit(page, "jobs/quota-reset", "quota-reset")
    assert site.pacer.events("quota.reset") == []
    press(page, "Run quota-reset", announcing="settled 1 item")
    assert len(site.pacer.events("quota.reset")) == 1

    press(page, "Switch between light and dark")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    press(page, "Sign out")
    arrive(page, "Sign in")
    assert page.context.cookies() == []


def test_markup_in_names_and_output_stays_text(pacer, browser, request):
    pacer.add_job("shout", f"Description={MARKUP}", f"Command=echo '{MARKUP}'; exit 1")
    site = request.getfixturevalue("site")
    site.join("plain", name="<script>")
    site.join("loud", name=MARKUP)
    grant = {"kind": "messages", "amount": 1, "expires_in": "1d", "reason": MARKUP}
    site.admin.post("/v1/admin/members/loud/overrides", grant)
    page = enter(browser, site.admin)
    page.on("dialog", lambda dialog: browser.complaints.append(dialog.message))

    def shows_as_text():
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main script, main img").count() == 0
        audit(page)

    visit(page, "members", "Members")
    page.get_by_label("Search members").fill("<script>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Members")).to_be_focused()
    shows_as_text()
    page.get_by_role("link", name="<script>", exact=True).click()
    expect(page).to_have_title("<script> · Pacer")
    expect(page.get_by_role("link", name="quota-reset")).to_be_visible()
    for address, title in [("members/loud", MARKUP), ("audit", "Audit"), ("jobs/shout", "shout")]:
        visit(page, address, title)
        shows_as_text()
    press(page, "Run shout")
    until(lambda: site.admin.get("/v1/admin/runs?state=failed")["items"])
    page.get_by_role("link", name="shout #").click()
    arrive(page, "shout #")
    shows_as_text()
    visit(page, "members/%3Cscript%3E", "cannot be shown")
    expect(page.locator("main")).to_contain_text("<script>")

    site.pacer("keys", "revoke", "admin")
    visit(page, "jobs", "Sign in")


def test_a_runs_page_follows_its_output(pacer, browser, request):
    os.mkfifo(pacer.folder / "gate")
    pacer.add_job("talk", "Command=echo first; cat gate; sleep 999")
    run = pacer.json("tasks", "add", "talk")["id"]
    page = enter(browser, request.getfixturevalue("site").admin)
    visit(page, f"runs/{run}", "talk")
    expect(page.locator("pre")).to_have_text("first")
    (pacer.folder / "gate").write_text(MARKUP)
    expect(page.locator("pre")).to_contain_text(MARKUP)
