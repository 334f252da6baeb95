"""A tool's arguments as a JSON Schema. A model pays for it in every request, so it is short.

It has no `$ref` and no `anyOf` with null, which Ollama drops, no lengths, which llama.cpp turns
into huge grammars, and no exclusive bounds, which Gemini's own schema lacks.
"""

from __future__ import annotations

from typing import Any

from physiclaw.control.arguments import Arguments
from physiclaw.control.targets import Target

Schema = dict[str, Any]
_KEPT = ("type", "enum", "required", "minimum", "maximum", "minItems", "maxItems")
_EXPLAIN_TARGETS = ("tap", "click")
_USUAL_FIELDS = ("label", "id", "bbox")


def schema_of(tool: str, arguments: type[Arguments]) -> Schema:
    """A target's fields are described once, under `tap`. The checks stay with `arguments`."""
    whole = arguments.model_json_schema()
    schema = _short(whole, whole.get("$defs", {}))
    schema.pop("description", None)
    if issubclass(arguments, Target) and tool not in _EXPLAIN_TARGETS:
        for name in Target.model_fields:
            schema["properties"][name] = _bare(schema["properties"][name])
    return schema


def _bare(field: Schema) -> Schema:
    return {key: field[key] for key in ("type", "enum", "items") if key in field}


def _short(schema: Schema, definitions: Schema) -> Schema:
    about = " ".join(schema.get("description", "").split())
    short: Schema
    if ways := [way for way in schema.get("anyOf", ()) if way.get("type") != "null"]:
        options = [_short(way, definitions) for way in ways]
        short = options[0] if len(options) == 1 else {"anyOf": options}
    elif name := schema.get("$ref", "").rpartition("/")[2]:
        short = _short(definitions[name], definitions)
        if name == Target.__name__:
            short["properties"] = {key: _bare(short["properties"][key]) for key in _USUAL_FIELDS}
            short["description"] = "Any target."
    else:
        short = {key: schema[key] for key in _KEPT if key in schema}
        if "items" in schema:
            short["items"] = _short(schema["items"], definitions)
        if "properties" in schema:
            fields = schema["properties"].items()
            short["properties"] = {key: _short(field, definitions) for key, field in fields}
    if schema.get("default"):
        short["default"] = schema["default"]
    if about:
        short["description"] = f"{about} {short.get('description', '')}".strip()
    return short
