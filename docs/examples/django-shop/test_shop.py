import pytest
from django.core.management import call_command
from shop.models import Cart, User

LAYLA = {"email": "layla@example.com", "password": "a long password"}


@pytest.fixture
def layla(browser):
    details = {"name": "Layla", "tz": "Asia/Riyadh", "phone": "050 123 4567"}
    return browser.post("/users", LAYLA | details).json()["id"]


def add_cart(browser, user, item):
    return browser.post(f"/users/{user}/carts", {"item": item}).json()["id"]


def subjects(pacer):
    return [message["subject"] for message in pacer.sent()]


def test_a_user_is_a_member_with_the_same_password(pacer, layla):
    assert pacer.call("POST", "/v1/auth/login", LAYLA)["token"]
    assert pacer.call("GET", f"/v1/members/{layla}")["phone"] == "+966501234567"
    User.objects.update(phone="")
    assert pacer.call("GET", f"/v1/members/{layla}")["phone"] is None
    assert pacer.sent() == []


def test_a_deleted_user_can_sign_up_again_at_once(pacer, browser, layla):
    pacer.advance()
    User.objects.get().delete()
    again = browser.post("/users", LAYLA).json()["id"]
    assert pacer.call("GET", f"/v1/members/{again}")["email"] == LAYLA["email"]
    assert [member["status"] for member in pacer.run("members", "list")] == ["deleted", "active"]


def test_a_cart_that_is_left_brings_one_reminder(pacer, browser, layla):
    add_cart(browser, layla, "mat")
    pacer.advance("119m")
    assert pacer.sent() == []
    pacer.advance("1m")
    assert subjects(pacer) == ["Your mat is waiting"]
    assert "abandoned-cart.due" in browser.get(f"/users/{layla}/history").json()["events"]


def test_the_invoice_comes_an_hour_after_the_last_change(pacer, browser, layla):
    kept, dropped = add_cart(browser, layla, "mat"), add_cart(browser, layla, "rope")
    browser.post(f"/carts/{kept}/order")
    browser.post(f"/carts/{dropped}/order")
    pacer.advance("30m")
    browser.post(f"/carts/{kept}/order")
    browser.post(f"/carts/{dropped}/cancel")
    pacer.advance("59m")
    assert Cart.objects.get(pk=kept).state == "ordered"
    pacer.advance("1m")
    assert [cart.state for cart in Cart.objects.order_by("pk")] == ["invoiced", "cancelled"]
    assert [message["kind"] for message in pacer.sent()] == ["order", "order"]


def test_questions_run_out_until_the_month_ends(pacer, browser, layla):
    def ask():
        return browser.post(f"/users/{layla}/questions").status_code

    assert [ask() for _ in range(20)] == [200] * 20
    pacer.advance()
    assert ask() == 429
    pacer.advance("31d")
    assert ask() == 200


def test_a_migration_under_the_daemon_loses_nothing(pacer, browser, layla):
    add_cart(browser, layla, "mat")
    call_command("migrate", "shop", "0001", verbosity=0)
    omar = User.objects.create(email="omar@example.com").pk
    call_command("migrate", verbosity=0)
    add_cart(browser, omar, "rope")
    User.objects.filter(pk=layla).update(email="layla@example.org")
    pacer.advance("2h")
    assert sorted((message["to"], message["subject"]) for message in pacer.sent()) == [
        ("layla@example.org", "Your mat is waiting"),
        ("omar@example.com", "Your rope is waiting"),
    ]
    assert pacer.run("status")["problems"] == []
