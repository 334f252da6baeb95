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
            tree = ast.parse(code.strip(), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            tree = ast.Constant(None)
        names = {f"_{number}" for number in range(len(self._operands))}
        if not (
            isinstance(tree, ast.Compare)
            and all(type(each) in _COMPARISONS for each in tree.ops)
            and all(_is_sum(each, names) for each in (tree.left, *tree.comparators))
        ):
            raise ValueError(
                "compare numbers and ${variables} with == != < <= > >=, using + - * / and cents()"
            )
        self._tree = tree

    @property
    def variables(self) -> list[str]:
        return [found[1].strip().lower() for found in self._operands if found[1] is not None]

    def why_not(self, values: Mapping[str, str]) -> str | None:
        """Raises if a variable holds no one number, which proves nothing either way."""
        texts = [f[0] if f[1] is None else values.get(f[1].strip().lower()) for f in self._operands]
        numbers = [_number(f[0], text or "") for f, text in zip(self._operands, texts, strict=True)]
        if len(signs := {each.sign for each in numbers} - {""}) > 1:
            raise _unusable(f"{self._text} mixes {' and '.join(sorted(signs))}")
        known = {f"_{number}": each.amount for number, each in enumerate(numbers)}
        try:
            sides = [_value(each, known) for each in (self._tree.left, *self._tree.comparators)]
        except ArithmeticError:
            raise _unusable(f"{self._text} divides by zero, or is too large") from None
        tests = zip(self._tree.ops, pairwise(sides), strict=True)
        if all(_COMPARISONS[type(test)](*pair) for test, pair in tests):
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


def _is_sum(node: ast.expr, names: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in names
        case ast.BinOp(left, sign, right):
            return type(sign) in _OPERATORS and _is_sum(left, names) and _is_sum(right, names)
        case ast.UnaryOp(ast.USub(), inner) | ast.Call(ast.Name("cents"), [inner], []):
            return _is_sum(inner, names)
    return False


def _value(node: Any, known: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Name(name):
            return known[name]
        case ast.BinOp(left, sign, right):
            return Decimal(_OPERATORS[type(sign)](_value(left, known), _value(right, known)))
        case ast.UnaryOp(_, inner):
            return -_value(inner, known)
    return _value(node.args[0], known).quantize(Decimal("0.01"), ROUND_HALF_UP)
