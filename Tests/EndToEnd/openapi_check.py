"""Holds an answer to the OpenAPI document, more strictly than a client would: a field that the
document does not list is a fault too."""

import re
from datetime import date, datetime

TYPES = {
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
FORMATS = {"date-time": datetime.fromisoformat, "date": date.fromisoformat}


class Contract:
    def __init__(self, document):
        self.schemas = document["components"]["schemas"]
        self.operations = [
            (method.upper(), re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), operation)
            for path, operations in document["paths"].items()
            for method, operation in operations.items()
        ]

    def operation(self, method, target):
        path = target.partition("?")[0]
        found = (
            op for m, pattern, op in self.operations if m == method and pattern.fullmatch(path)
        )
        return next(found, None)

    def faults(self, operation, status, body):
        if status >= 400:
            schema = self.schemas["Problem"] | {"additionalProperties": {"nullable": True}}
        elif response := operation["responses"].get(str(status)):
            schema = response["content"]["application/json"]["schema"]
        else:
            return [f"status {status} is not listed"]
        return list(self.differences(body, schema, "$"))

    def differences(self, value, schema, place):
        if "$ref" in schema:
            schema = self.schemas[schema["$ref"].rpartition("/")[2]]
        if value is None:
            if not schema.get("nullable"):
                yield f"{place} is null"
        elif "allOf" in schema:
            yield from self.differences(value, schema["allOf"][0], place)
        elif "type" not in schema:
            return
        elif type(value) not in TYPES[schema["type"]] or value not in schema.get("enum", [value]):
            yield f"{place} is {value!r}"
        elif "format" in schema:
            FORMATS[schema["format"]](value)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.differences(item, schema["items"], f"{place}[{index}]")
        elif isinstance(value, dict):
            yield from (f"{place} lacks {n}" for n in schema.get("required", []) if n not in value)
            for name, field in value.items():
                if known := schema["properties"].get(name, schema.get("additionalProperties")):
                    yield from self.differences(field, known, f"{place}.{name}")
                else:
                    yield f"{place}.{name} is not listed"
