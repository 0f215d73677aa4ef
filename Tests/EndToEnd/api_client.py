"""Calls a running daemon's API over real HTTP."""

import ctypes
import http.client
import json
import re
from dataclasses import dataclass

from harness import PATIENCE
from openapi_check import Contract

PASSWORD = "correct horse battery"
SUCCESS = range(200, 300)


def twice(password):
    return {"password": password, "confirmation": password}


def bcrypt(password, cost=4):
    """A hash as another system would make it."""
    crypt = ctypes.CDLL("libcrypt.so.1").crypt
    crypt.restype = ctypes.c_char_p
    return crypt(password.encode(), f"$2b${cost:02}${'a' * 21}e".encode()).decode()


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    def __getitem__(self, name):
        return self.json[name]


class Client:
    """One caller. `expect=None` accepts any status; by default it must be a success.
    Every answer must agree with the OpenAPI document."""

    contract = None

    def __init__(self, address, token=None):
        self.address = address
        self.url = f"http://{address}"
        self.token = token

    def using(self, token):
        return Client(self.address, token)

    def call(self, method, path, body=None, *, expect=SUCCESS, headers=None):
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        content = body if body is None or isinstance(body, str | bytes) else json.dumps(body)
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        try:
            connection.request(method, path, content, sent | (headers or {}))
            response = connection.getresponse()
            answer = Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()
        if expect is not None:
            accepted = [expect] if isinstance(expect, int) else expect
            assert answer.status in accepted, f"{method} {path}: {answer.status} {answer.text}"
        self.check(method, path, answer)
        return answer

    def check(self, method, path, answer):
        if operation := Client.contract and Client.contract.operation(method, path):
            faults = Client.contract.faults(operation, answer.status, answer.json)
            assert faults == [], f"{method} {path} differs from the document: {faults}"

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.call("PUT", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.call("PATCH", path, body, **options)

    def delete(self, path, body=None, **options):
        return self.call("DELETE", path, body, **options)


class Site:
    """A daemon on a sandbox, with a client for each kind of key."""

    def __init__(self, pacer, daemon_env=None):
        self.pacer = pacer
        pacer.env.setdefault("PACER_ACCOUNTS_PASSWORD_COST", "4")
        keys = {
            r: pacer.json("keys", "create", r, "--role", r)["key"] for r in ("service", "admin")
        }
        self.daemon = pacer.serve(env=pacer.env | (daemon_env or {}))
        self.anyone = Client(re.search(r"listen=(\S+)", self.daemon.ready)[1])
        Client.contract = Client.contract or Contract(self.anyone.get("/openapi.json").json)
        self.service = self.anyone.using(keys["service"])
        self.admin = self.anyone.using(keys["admin"])

    def join(self, id, **fields):
        body = {"id": id, "email": f"{id}@example.com", "password": PASSWORD} | fields
        return self.service.post("/v1/members", body, expect=201)

    def sign_in(self, id, password=PASSWORD):
        body = {"email": f"{id}@example.com", "password": password}
        return self.anyone.using(self.anyone.post("/v1/auth/login", body)["token"])

    def advance(self, span, **options):
        self.admin.post("/v1/admin/clock", {"advance": span, **options})

    def travel(self, to, **options):
        self.admin.post("/v1/admin/clock", {"to": to, **options})

    def pause(self, job):
        """A run that is going carries on through a pause, so it is awaited first."""
        self.advance("0")
        self.pacer("pause", job)

    def sent(self, kind=None):
        """What has gone out so far, oldest first, links and codes included."""
        self.advance("0")
        items = self.admin.get("/v1/admin/inbox?limit=1000")["items"]
        return [message for message in items if kind in (None, message["kind"])]

    def code(self, kind="sign-in-code"):
        return self.sent(kind)[-1]["code"]

    def sign_in_by_code(self, phone):
        self.anyone.post("/v1/auth/phone/code", {"phone": phone})
        body = {"phone": phone, "code": self.code()}
        return self.anyone.using(self.anyone.post("/v1/auth/phone/login", body)["token"])

    def tries(self, email, password=PASSWORD):
        """The status of a sign-in."""
        body = {"email": email, "password": password}
        return self.anyone.post("/v1/auth/login", body, expect=None).status

    def token(self, kind):
        return self.link(kind).split("=")[1]

    def reset(self, email, password):
        self.anyone.post("/v1/auth/forgot", {"email": email})
        self.anyone.post(
            "/v1/auth/reset", twice(password) | {"token": self.token("password-reset")}
        )

    def link(self, kind, field="link"):
        """The link of the latest such message, from its path on."""
        return re.sub(r"^\w+://[^/]+", "", self.sent(kind)[-1][field])
