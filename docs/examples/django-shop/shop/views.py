import json

from django.conf import settings
from django.db import transaction
from django.http import JsonResponse
from django.urls import path
from django.utils.crypto import constant_time_compare

from . import pacer
from .models import Cart, User


def sign_up(request):
    user = User(**{name: request.POST.get(name, "") for name in ("email", "name", "phone", "tz")})
    user.set_password(request.POST["password"])
    user.save()
    return JsonResponse({"id": user.pk})


def add_cart(request, user):
    cart = Cart.objects.create(user_id=user, item=request.POST["item"], updated_at=pacer.now())
    return JsonResponse({"id": cart.pk})


@transaction.atomic
def ask_question(request, user):
    user = User.objects.get(pk=user)
    if not pacer.has_messages_left(user):
        return JsonResponse({"error": "no messages are left this month"}, status=429)
    pacer.count_message(user)
    return JsonResponse({})


def history(request, user):
    events = pacer.call(f"/v1/events?member={user}")["items"]
    return JsonResponse({"events": [event["type"] for event in events]})


def order(request, cart):
    """The invoice waits an hour from the last change, in which the order can be cancelled."""
    cart = Cart.objects.get(pk=cart)
    cart.state = "ordered"
    cart.save()
    key = f"cart-{cart.pk}"
    task = {"job": "write-invoice", "unique_key": key, "payload": {"cart": cart.pk}}
    pacer.call("/v1/tasks", action="move", delay="1h", **task)
    words = {"subject": "Thank you", "body": f"We have your order for a {cart.item}."}
    pacer.call("/v1/messages", member=str(cart.user_id), kind="order", dedup_key=key, **words)
    return JsonResponse({})


@transaction.atomic
def cancel(request, cart):
    Cart.objects.filter(pk=cart, state="ordered").update(state="cancelled")
    pacer.cancel_task("write-invoice", f"cart-{cart}")
    return JsonResponse({})


def write_invoice(request):
    if not constant_time_compare(request.headers.get("X-Shop-Token"), settings.HOOK_TOKEN):
        return JsonResponse({}, status=403)
    Cart.objects.filter(pk=json.loads(request.body)["payload"]["cart"]).update(state="invoiced")
    return JsonResponse({})


urlpatterns = [
    path("users", sign_up),
    path("users/<int:user>/carts", add_cart),
    path("users/<int:user>/questions", ask_question),
    path("users/<int:user>/history", history),
    path("carts/<int:cart>/order", order),
    path("carts/<int:cart>/cancel", cancel),
    path("hooks/invoice", write_invoice),
]
