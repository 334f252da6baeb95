"""Compare numbers and amounts that were read. What a variable holds is never run."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import Any

from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.listing import quote
from physiclaw.listing.amounts import Money, amounts_in, money
from physiclaw.listing.labels import tidy

_OPERAND = re.compile(r"\$\{([^{}]*)\}|[$€£¥]?\d+(?:\.\d+)?")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}  # fmt: skip
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip


class Comparison:
    """Such as `${total} == ${tea} * 2 + 3.50`. Raises ValueError if it is not one."""

    def __init__(self, text: str) -> None:
        self._text, self._operands = text, list(_OPERAND.finditer(text))
        numbers = iter(range(len(self._operands)))
        code = _OPERAND.sub(lambda _: f" _{next(numbers)} ", text)
        code = re.sub(r"(?<![<>=!])=(?!=)", "==", code.replace("×", "*").replace("−", "-"))
        try:
            tree: Any = ast.parse(code.strip(), mode="eval").body
            self._sums = tree.left, *tree.comparators
            self._tests = [_COMPARISONS[type(each)] for each in tree.ops]
            self._sides([Decimal("NaN")] * len(self._operands))  # no sum of those can fail
        except (SyntaxError, RecursionError, MemoryError, AttributeError, KeyError):
            raise ValueError(
                "compare numbers and ${variables} with == != < <= > >=, using + - * / and cents()"
            ) from None

    def _sides(self, operands: list[Decimal]) -> list[Decimal]:
        known = {f"_{number}": each for number, each in enumerate(operands)}
        return [_value(each, known) for each in self._sums]

    @property
    def variables(self) -> list[str]:
        return [found[1].strip().lower() for found in self._operands if found[1] is not None]

    def why_not(self, values: Mapping[str, str]) -> str | None:
        """Raises if a variable holds no one number, which proves nothing either way."""
        texts = [f[0] if f[1] is None else values.get(f[1].strip().lower()) for f in self._operands]
        numbers = [_number(f[0], text or "") for f, text in zip(self._operands, texts, strict=True)]
        if len(signs := {each.sign for each in numbers} - {""}) > 1:
            raise _unusable(f"{self._text} mixes {' and '.join(sorted(signs))}")
        try:
            sides = self._sides([each.amount for each in numbers])
        except ArithmeticError:
            raise _unusable(f"{self._text} divides by zero, or is too large") from None
        if all(test(*pair) for test, pair in zip(self._tests, pairwise(sides), strict=True)):
            return None
        return f"{self._text} is not so: the sides are {' and '.join(map(str, sides))}"


def _unusable(reason: str) -> PhysiclawError:
    return TargetError(reason, "Look at what was read.")


def _number(name: str, text: str) -> Money:
    text = tidy(text)
    found = amounts_in(text) or re.findall(r"\d(?:[\d,.]*\d)?", text)
    if re.fullmatch(r"\d+\.\d+", name):  # written in the flow, where 1.234 is no thousand
        return Money(Decimal(name), "")
    if len(found) != 1 or not (worth := money(found[0])):
        raise _unusable(f"{name} is {quote(text)}, which is not one number")
    is_negative = re.search(r"(?<![\w.])-(?:[^\w\s] ?| [^\w\s])?\d|^- \d", text)
    return worth._replace(amount=-worth.amount) if is_negative else worth


def _value(node: ast.expr, known: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Name(name):
            return known[name]
        case ast.BinOp(left, sign, right):
            return Decimal(_OPERATORS[type(sign)](_value(left, known), _value(right, known)))
        case ast.UnaryOp(ast.USub(), inner):
            return -_value(inner, known)
        case ast.Call(ast.Name("cents"), [inner], []):
            return _value(inner, known).quantize(Decimal("0.01"), ROUND_HALF_UP)
    raise SyntaxError
