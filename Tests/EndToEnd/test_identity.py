"""The store and its key are what they were, or work stops and says so."""

import base64
import contextlib
import os
import shutil

import pytest
from api_client import Site
from harness import Pacer, until
from web_server import WebServer

OTHER_KEY = base64.b64encode(b"k" * 32).decode() + "\n"


@pytest.fixture
def key(pacer):
    """Of a store in which an invitation and a plain message wait."""
    pacer.add_members("id,email", "a,a@example.com", options=["--invite"])
    pacer.insert("messages", member="a", subject="Hi", body="Hi")
    return pacer.folder / "pacer.db.key"


def states(pacer):
    return {message["kind"]: message["state"] for message in pacer.json("outbox")}


@pytest.mark.parametrize("content", [None, OTHER_KEY, "garbage"])
def test_sealed_mail_waits_for_the_right_key(pacer, key, content):
    right = key.read_text()
    key.unlink() if content is None else key.write_text(content)
    for command in ("init", "tick", "tick"):
        assert "pacer.db.key" in pacer(command).stderr
    assert (key.read_text() if key.exists() else None) == content
    assert states(pacer) == {"welcome": "waiting", "custom": "sent"}
    assert "1 message held until the key" in pacer.problems()
    assert "fail  key" in pacer("doctor", status=1).stdout
    assert "pacer.db.key" in pacer("members", "invite", "a", status=1).stderr
    key.write_text(right)
    pacer("tick")
    assert (states(pacer)["welcome"], pacer.problems()) == ("sent", "")


def test_the_daemon_takes_up_the_key_when_it_is_back(pacer, key):
    kept = key.rename(pacer.folder / "kept")
    with WebServer() as server:
        pacer.add_job("post", f"URL={server.url}")
        pacer("tasks", "add", "post")
        site = Site(pacer)
        site.advance("0")
        assert "pacer_key_ok 0" in site.anyone.get("/metrics").text
        for email in ("a@example.com", "nobody@example.com"):
            site.anyone.post("/v1/auth/forgot", {"email": email}, expect=503)
        assert server.requests == []
        kept.rename(key)
        until(lambda: states(pacer)["welcome"] == "sent" and server.requests)
    site.anyone.get(site.link("welcome"))


def test_a_key_that_is_lost_for_good_is_replaced_only_on_request(pacer, key):
    key.unlink()
    pacer("tick")
    assert pacer.json("init", "--new-key")["messages_abandoned"] == 1
    assert (states(pacer)["welcome"], pacer.json("audit")[0]["action"]) == ("dead", "store.new_key")
    pacer("members", "invite", "a")
    pacer("tick")
    assert len(pacer.events("message.sent")) == 2


def test_a_rotation_is_the_same_key(pacer, key):
    key.write_text(OTHER_KEY + key.read_text())
    pacer("tick")
    key.write_text(OTHER_KEY)
    assert (states(pacer)["welcome"], pacer.problems()) == ("sent", "")


def test_a_store_from_before_fingerprints_takes_only_a_key_that_opens_its_mail(pacer, key):
    pacer.sql("DELETE FROM pacer_meta WHERE key = 'key_fingerprint'")
    right = key.read_text()
    key.unlink()
    pacer("tick")
    assert not key.exists()
    key.write_text(OTHER_KEY)
    pacer("tick")
    assert "is not this store's key" in pacer.problems()
    key.write_text(right)
    pacer("tick")
    assert states(pacer)["welcome"] == "sent"


@pytest.mark.parametrize("fate", ["deleted", "replaced", "overwritten"])
def test_the_daemon_stops_when_its_store_is_no_longer_there(pacer, tmp_path_factory, fate):
    other = Pacer(tmp_path_factory.mktemp("other"))
    other("init", "--sandbox")
    site = Site(pacer)
    site.join("before")
    {
        "deleted": pacer.db.unlink,
        "replaced": lambda: os.replace(other.db, pacer.db),
        "overwritten": lambda: shutil.copyfile(other.db, pacer.db),
    }[fate]()
    with contextlib.suppress(ConnectionError):
        site.service.post("/v1/members", {"id": "a", "email": "a@example.com"}, expect=[401, 503])
    assert site.daemon.wait() == 2
    assert f"was {fate} while it was in use" in site.daemon.log[-1]
