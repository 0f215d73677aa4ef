import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from api_client import PASSWORD
from openapi_check import Contract


def schemas_in(node):
    if isinstance(node, dict):
        if isinstance(node.get("type"), str):
            yield node
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from schemas_in(child)


def test_every_operation_is_named_tagged_and_typed(site):
    document = site.anyone.get("/openapi.json").json
    operations = [operation for *_, operation in Contract(document).operations]
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 100
    for operation in operations:
        assert len(operation["tags"]) == 1
        answers = [body for status, body in operation["responses"].items() if status != "default"]
        [schema] = {str(answer["content"]["application/json"]["schema"]) for answer in answers}
        assert "$ref" in schema, operation["operationId"]
    arrays = [schema for schema in schemas_in(document) if schema["type"] == "array"]
    assert len(arrays) > 40 and all("items" in schema for schema in arrays)


def test_an_answer_that_differs_from_the_document_is_noticed(site):
    """Every call that these tests make passes this check."""
    member = site.join("layla").json
    contract = Contract(site.anyone.get("/openapi.json").json)
    operation = contract.operation("GET", "/v1/members/layla")
    assert contract.faults(operation, 200, member) == []
    del member["quota"]["anchor"]
    member |= {"role": "gold", "joined_at": None, "shoe_size": 38}
    assert contract.faults(operation, 200, member) == [
        "$.role is 'gold'",
        "$.joined_at is null",
        "$.quota lacks anchor",
        "$.shoe_size is not listed",
    ]


@pytest.mark.slow
def test_a_generated_client_has_every_route_and_runs_a_journey(site, tmp_path, monkeypatch):
    document = site.anyone.get("/openapi.json")
    (tmp_path / "openapi.json").write_text(document.text)
    (tmp_path / "generator.yaml").write_text("post_hooks: []")
    command = [Path(sys.executable).with_name("openapi-python-client"), "generate"]
    command += [
        "--path=openapi.json",
        "--config=generator.yaml",
        "--meta=none",
        "--fail-on-warning",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ)
    assert done.returncode == 0, done.stdout + done.stderr

    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("pacer_client.models")
    calls = {
        path.stem: importlib.import_module(f"pacer_client.api.{path.parent.name}.{path.stem}").sync
        for path in tmp_path.glob("pacer_client/api/*/[!_]*.py")
    }
    ids = [operation["operationId"].lower() for *_, operation in Contract(document.json).operations]
    assert sorted(name.replace("_", "") for name in calls) == sorted(ids)

    def caller(token):
        client = importlib.import_module("pacer_client").AuthenticatedClient(site.anyone.url, token)

        def call(name, *path, **body):
            model = getattr(models, re.sub("_", "", name.title()) + "Body", None)
            options = {"body": model.from_dict(body)} if model else {}
            return calls[name](*path, client=client, **options)

        return call

    service, admin = caller(site.service.token), caller(site.admin.token)
    email = "layla@example.com"
    assert service("create_member", id="layla", email=email, password=PASSWORD).tier == "freemium"
    layla = caller(service("sign_in", email=email, password=PASSWORD).token)
    assert layla("use_quota", "me", kind="message").remaining == 19
    intake = layla("answer_intake", "me", gender="female", goal="stay_fit", location="home")
    assert intake.plan.status == "active"
    assert layla("get_running_plan", "me").workouts[0].exercises[0].sets > 0
    assert layla("list_runs").code == "forbidden"

    resets_at = layla("get_quota", "me").resets_at
    assert admin("move_clock", to=resets_at.isoformat()).now == resets_at
    assert service("get_member", "layla").quota.messages.used == 0
    [reset] = [event for event in admin("list_events").items if event.type_ == "quota.reset"]
    assert (reset.member, reset.due_at) == ("layla", resets_at)
