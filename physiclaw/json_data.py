"""Dataclasses to and from JSON, by their annotations."""

from __future__ import annotations

from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter


class JsonData:
    def to_json(self) -> dict[str, Any]:
        """Less the fields that are at their defaults."""
        return dict(_adapter(type(self)).dump_python(self, mode="json", exclude_defaults=True))

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        made: Self = _adapter(cls).validate_python(fields)
        return made


_adapter: Any = cache(TypeAdapter)
