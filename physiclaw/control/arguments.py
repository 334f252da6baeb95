"""The arguments of a tool, and a plain message for those that are wrong."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from physiclaw.errors import ArgumentError

Label = Annotated[str, Field(min_length=1, max_length=500)]
_PLAINER = {"string_pattern_mismatch": "it is blank, or has a character that is not allowed"}


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _unpack_json(cls, given: Any) -> Any:
        """Some MCP clients send lists, objects and numbers as strings that hold JSON."""
        if not isinstance(given, dict):
            return given
        given = dict(given)
        for name, field in cls.model_fields.items():
            key = field.alias or name
            if isinstance(given.get(key), str) and not _takes_text(field.annotation):
                with suppress(ValueError, RecursionError):
                    given[key] = json.loads(given[key])
        return given


def _takes_text(kind: Any) -> bool:
    is_list = getattr(kind, "__origin__", None) in (list, dict, tuple)
    return (
        kind is str
        or isinstance(kind, str)
        or (not is_list and any(map(_takes_text, get_args(kind))))
    )


Kind = TypeVar("Kind", bound=Arguments)


def checked(name: str, kind: type[Kind], arguments: object, strict: bool | None = None) -> Kind:
    """The `arguments` of the tool called `name`, or an error that says what is wrong with them."""
    try:
        return kind.model_validate(arguments, strict=strict)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, p['loc'])) or name}: "
            + _PLAINER.get(p["type"], p["msg"].removeprefix("Value error, "))
            for p in error.errors()[:3]
        )
        takes = ", ".join(f.alias or key for key, f in kind.model_fields.items()) or "no arguments"
        raise ArgumentError("; ".join(problems), f"{name} takes {takes}.") from None
