"""The JSON Schema of a flow, for editors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic.fields import FieldInfo

from physiclaw.control.tools import EVERY_TOOL
from physiclaw.flows.checks import GROUPS
from physiclaw.flows.steps import (
    CHECK_KEYS,
    HAVE_STEPS,
    HOLD_CHECKS,
    HOLD_TARGETS,
    KINDS,
    PARTS,
    TARGET_KEYS,
    StepOptions,
    keys_of,
)

Schema = dict[str, Any]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(properties: Schema, **more: object) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def _properties(fields: Mapping[str, FieldInfo]) -> Schema:
    shapes = {key: _ref("target") for key in HOLD_TARGETS}
    shapes |= {
        "bbox": _ref("box"),
        "inputs": _ref("inputs"),
    }
    shapes |= {key: {"type": "array"} for key in ("actions", "fields")}
    shapes |= {"inside": _ref("box")} | {key: _ref("check") for key in HOLD_CHECKS}
    shapes |= {key: {"type": "array", "items": _ref("check")} for key in GROUPS}
    return {
        key: shapes.get(key, _ref("text"))
        | ({"description": " ".join(field.description.split())} if field.description else {})
        for key, field in fields.items()
    }


def _step(kind: str) -> Schema:
    keys = keys_of(kind)
    properties = _properties(keys) | ({"steps": _ref("steps")} if kind in HAVE_STEPS else {})
    ways = [_object(properties, required=[key for key, f in keys.items() if f.is_required()])]
    ways += [_ref("text") if keys else {"type": "null"}]
    ways += [_ref("box")] if "bbox" in keys else []
    ways += [_ref("steps")] if kind in HAVE_STEPS else []
    ways += [{"type": "array"}] if kind in ("sequence", "fill") else []
    about = EVERY_TOOL[kind].description if kind in EVERY_TOOL else KINDS[kind].__doc__
    return {"description": about, "anyOf": ways}


def schema() -> Schema:
    steps = {kind: _step(kind) for kind in KINDS}
    one_kind = [{"required": [kind]} for kind in KINDS]
    step = _object(steps | _properties(StepOptions.model_fields), oneOf=one_kind)
    top = {key: _ref("text") for key in ("name", "description")} | {"inputs": _ref("inputs")}
    top |= {"version": {"const": 1}, **{part: _ref("steps") for part in PARTS}}
    top["tags"] = {"anyOf": [_ref("text"), {"type": "array", "items": _ref("text")}]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A physiclaw flow, version 1",
        **_object(top, required=["steps"]),
        "$defs": {
            # An editor takes No or 007 for something else, but physiclaw takes them as written.
            "text": {"type": ["string", "number", "boolean"]},
            "box": {"type": "array", "items": {"type": "number"}, "minItems": 4, "maxItems": 4},
            "inputs": {
                "type": "object",
                "additionalProperties": {"anyOf": [_ref("text"), {"type": "null"}]},
            },
            "target": {"anyOf": [_ref("text"), _ref("box"), _object(_properties(TARGET_KEYS))]},
            "check": {"anyOf": [_ref("text"), _object(_properties(CHECK_KEYS))]},
            "steps": {"type": "array", "items": {"anyOf": [{"enum": list(EVERY_TOOL)}, step]}},
        },
    }
