"""The arguments of a tool, and a plain message for those that are wrong."""

from __future__ import annotations

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from physiclaw.errors import ArgumentError

Label = Annotated[str, Field(min_length=1, max_length=500)]


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


Kind = TypeVar("Kind", bound=Arguments)


def checked(name: str, kind: type[Kind], arguments: object, strict: bool | None = None) -> Kind:
    """The `arguments` of the tool called `name`, or an error that says what is wrong with them."""
    try:
        return kind.model_validate(arguments, strict=strict)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, p['loc'])) or name}: {p['msg'].removeprefix('Value error, ')}"
            for p in error.errors()[:3]
        )
        takes = ", ".join(f.alias or key for key, f in kind.model_fields.items()) or "no arguments"
        raise ArgumentError("; ".join(problems), f"{name} takes {takes}.") from None
