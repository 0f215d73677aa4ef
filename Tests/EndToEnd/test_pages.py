"""The pages that mailed links open."""

import pytest
from browser import browsing

NEW = "كلمة & a new + one"
MULTIPART = (
    '--b\r\nContent-Disposition: form-data; name="List-Unsubscribe"\r\n\r\nOne-Click\r\n--b--'
)


@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


def reset_link(site, **fields):
    site.join("layla", **fields)
    site.anyone.post("/v1/auth/forgot", {"email": "layla@example.com"})
    return site.link("password-reset")


def submit(page, password, confirmation):
    page.locator("#password").fill(password)
    page.locator("#confirmation").fill(confirmation)
    with page.expect_navigation():
        page.get_by_role("button").click()


def test_a_forgotten_password_is_replaced_through_the_mailed_link(site, browser):
    url = site.anyone.url + reset_link(site)
    browser.requests.clear()
    page = browser.open(url)
    for shown, kind in [(True, "text"), (False, "password")]:
        page.get_by_label("Show password").set_checked(shown)
        assert page.get_by_label("New password").get_attribute("type") == kind
    submit(page, NEW, "another")
    assert page.get_by_role("alert").inner_text() == "The two passwords are not the same."
    submit(page, "short", "short")
    assert page.get_by_label("New password").get_attribute("aria-invalid") == "true"
    submit(page, NEW, NEW)
    assert page.title() == "Your password is saved"
    site.sign_in("layla", NEW)
    page.goto(url)
    assert page.title() == "This link does not work"
    assert set(browser.requests) == {url}


def test_the_page_is_in_the_members_language_and_needs_no_script(site, browser):
    page = browser.open(site.anyone.url + reset_link(site, locale="ar"), java_script_enabled=False)
    assert page.locator("html[lang=ar]").get_attribute("dir") == "rtl"
    assert page.get_by_label("إظهار كلمة المرور").is_hidden()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    submit(page, NEW, NEW)
    site.sign_in("layla", NEW)


def test_opening_a_link_leaves_it_working_until_it_expires(site):
    link = reset_link(site)
    for wait in ("0", "59m59s"):
        site.advance(wait)
        answer = site.anyone.get(link)
    assert answer.headers["Referrer-Policy"] == "no-referrer"
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    site.advance("1s")
    answer = site.anyone.get(link, headers={"Accept-Language": "tr"}, expect=400)
    assert "yeni bir bağlantı isteyin" in answer.text


def test_an_address_stays_text_and_a_bad_link_gets_a_page(site):
    site.join("o", email="o'neil&co@example.com")
    site.service.post("/v1/members/o/invite")
    assert "o&#39;neil&amp;co@" in site.anyone.get(site.link("welcome")).text
    for path in ("/reset", "/verify", "/unsubscribe"):
        for query in ("", "?token=%3Cb%3E", "?token=1.all.AAAA"):
            for method in ("GET", "POST"):
                text = site.anyone.call(method, path + query, expect=400).text
                assert "This link does not work" in text and "<b>" not in text


@pytest.mark.parametrize(
    ("type", "body"),
    [
        ("application/x-www-form-urlencoded", "List-Unsubscribe=One-Click"),
        ("multipart/form-data; boundary=b", MULTIPART),
    ],
)
def test_one_click_unsubscribes_and_looking_does_not(site, type, body):
    site.join("layla")
    site.pacer.sql(
        "INSERT INTO pacer_inbox_messages (member, kind, subject, body)"
        " VALUES ('layla', 'news', 'News', 'Hello')"
    )
    link = site.link("news", "unsubscribe_link")
    assert "Stop these messages?" in site.anyone.get(link).text
    assert site.pacer.events("member.unsubscribed") == []
    for _ in range(2):
        site.anyone.post(link, body, headers={"Content-Type": type}, expect=200)
    assert len(site.pacer.events("member.unsubscribed")) == 1
    assert site.pacer.json("members", "preferences", "layla")["news"] == "off"
