"""The JSON Schema that gives editors completion in a case file. Run this module to print it."""

import json
from typing import Any

from explore_micro.cases.schema import Case
from explore_micro.cases.template import Outline

_TEMPLATED = {"type": "string", "pattern": r"\{[{%]"}
_REPEATABLE = ("File", "Command", "CommandRule", "Route", "QueueItem", "Host", "Database", "EndCheck")
_REPETITION = {
    "each": {"description": "A list or a number. This entry stands once for every `item` of it."},
    "if": {"description": "A condition. This entry stands only where it holds."},
}


def editor_schema() -> dict[str, Any]:
    """A file differs from a drawn Case: it has params, and any value in it may be a template."""
    case, outline = Case.model_json_schema(), Outline.model_json_schema()
    del case["properties"]["seed"]
    for name, definition in case["$defs"].items():
        if "properties" not in definition:
            continue
        definition["properties"] = {key: _loosened(value) for key, value in definition["properties"].items()}
        definition["properties"] |= _REPETITION if name in _REPEATABLE else {}
    rules = case["$defs"]["Command"]["properties"]["rules"]
    for name, short_form in (("File", {"type": ["string", "array", "null"]}), ("Command", rules)):
        case["$defs"][name] = {"anyOf": [case["$defs"][name], short_form]}
    case["properties"]["task"] |= {"type": ["string", "array"]}
    case["$defs"] |= outline["$defs"]
    case["properties"] |= {key: outline["properties"][key] for key in ("params", "require")}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **case, "title": "explore-micro case"}


def _loosened(schema: dict[str, Any]) -> dict[str, Any]:
    about: dict[str, Any] = {key: schema[key] for key in ("description", "default") if key in schema}
    return {"anyOf": [_with_numbers(schema), _TEMPLATED], **about}


def _with_numbers(schema: Any) -> Any:
    """Where text is wanted, a number is taken as its digits. Any list may be a template."""
    if isinstance(schema, list):
        return [_with_numbers(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: _with_numbers(value) for key, value in schema.items() if key not in ("title", "default")}
    if kept.get("type") == "array":
        return {"anyOf": [kept, _TEMPLATED]}
    return kept | {"type": ["string", "number"]} if schema.get("type") == "string" else kept


if __name__ == "__main__":
    print(json.dumps(editor_schema(), indent=1))
