"""From a YAML file to a flow. Every value stays the text that was written: `No`, `007`, `12:30`."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from physiclaw.control.targets import checked
from physiclaw.errors import PhysiclawError
from physiclaw.flows.steps import (
    HOLD_TARGETS,
    KINDS,
    NAME,
    TARGET_KEYS,
    Flow,
    Manner,
    Step,
    keys_of,
)
from physiclaw.settings import user_dir

SUFFIXES = (".yaml", ".yml")
TOP_KEYS = ("version", "name", "description", "inputs", "steps", "teardown")
_MOST_BYTES, _MOST_NODES = 200_000, 20_000
# These hold one of a few fixed words, which may be written in any letter case.
_WORDS = ("direction", "size", "speed", "method", "state", "icon", "button")


def saved_flows() -> list[Path]:
    return sorted(p for p in (user_dir() / "flows").glob("*") if p.suffix.lower() in SUFFIXES)


def load(path: Path) -> Flow:
    """Raises at the first mistake, with its file and line."""
    try:
        return _Reader(path, (), iter(range(_MOST_NODES))).flow()
    except RecursionError:
        raise PhysiclawError("flow", f"{path} is nested too deeply", "Flatten it.") from None


class _Reader:
    """`allowance` runs out, so that aliases and sub-flows cannot multiply without end."""

    def __init__(self, path: Path, callers: tuple[Path, ...], allowance: Iterator[int]) -> None:
        self._path, self._callers, self._allowance = path, callers, allowance

    def flow(self) -> Flow:
        top = self._mapping(root := self._document(), TOP_KEYS)
        about = {key: self._text(top[key]) for key in TOP_KEYS[:3] if key in top}
        if about.get("version", "1") != "1":
            raise self._mistake(top["version"], "this release reads only `version: 1`")
        inputs = self._mapping(top["inputs"]) if "inputs" in top else {}
        for name, node in inputs.items():
            if not re.fullmatch(NAME, name):
                raise self._mistake(node, f"`{name}` is no name for an input: use letters and _")
        steps, teardown = (self._steps(top.get(key)) for key in ("steps", "teardown"))
        if not steps:
            raise self._mistake(top.get("steps", root), "there are no `steps`")
        flow = Flow(
            about.get("name") or self._path.stem,
            self._path,
            steps,
            teardown,
            about.get("description", ""),
            {name: self._text(node) for name, node in inputs.items()},
        )
        flow.check(flow.inputs)
        return flow

    def _document(self) -> Node:
        try:
            with self._path.open("rb") as file:
                if len(content := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
                    reason = f"{self._path} is over {_MOST_BYTES // 1000} kB"
                    raise PhysiclawError("flow", reason, "Split it into sub-flows.")
            root: Node | None = yaml.compose(content, yaml.BaseLoader)
        except OSError as error:
            reason = f"cannot read {self._path}: {error.strerror}"
            raise PhysiclawError("flow", reason, "Check the path.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise PhysiclawError(
                "flow",
                f"{self._path}:{line}: {error.problem}",
                "Indent with spaces. Put quotes round text with a colon, and round ${name} in {}.",
            ) from None
        except yaml.YAMLError:
            raise PhysiclawError("flow", f"{self._path} is not text", "Save it as UTF-8.") from None
        if root is None:
            raise PhysiclawError("flow", f"{self._path}:1: there are no `steps`", "Write some.")
        return root

    def _steps(self, node: Node | None) -> tuple[Step, ...]:
        if node is None or node.value == "":
            return ()
        if not isinstance(node, SequenceNode):
            raise self._mistake(node, "steps are a list: begin each with `- `")
        return tuple(map(self._step, node.value))

    def _step(self, node: Node) -> Step:
        if isinstance(node, ScalarNode):
            empty = ScalarNode(node.tag, "", node.start_mark)
            node = MappingNode(node.tag, [(node, empty)], node.start_mark)
        entries = self._mapping(node, [*KINDS, *Manner.model_fields])
        if len(kinds := [key for key in entries if key in KINDS]) != 1:
            raise self._mistake(node, f"a step does one thing, and this does {len(kinds)}")
        kind, value = kinds[0], entries.pop(kinds[0])
        keys = [*keys_of(kind), "steps"] if kind == "repeat" else [*keys_of(kind)]
        if isinstance(value, MappingNode) or value.value == "":
            nodes = self._mapping(value, keys)
        elif keys:
            nodes = {
                "bbox" if isinstance(value, SequenceNode) and "bbox" in keys else keys[0]: value
            }
        else:
            raise self._mistake(value, f"{kind} takes nothing")
        body = self._steps(nodes.pop("steps", None))
        if kind == "repeat" and not body:
            raise self._mistake(node, "repeat needs `steps`")
        given = {key: self._value(key, each) for key, each in nodes.items()}
        with self._at(node):
            manner = checked(kind, Manner, {k: self._value(k, n) for k, n in entries.items()})
        if "${" in str(given.get("secret")):
            raise self._mistake(node, "a secret's name cannot be a variable")
        flow = self._sub_flow(nodes["file"]) if "file" in nodes else None
        return Step(kind, given, manner, self._where(node), body, flow)

    def _sub_flow(self, node: Node) -> Flow:
        path = self._path.parent / self._text(node).replace("\\", "/")
        callers = (*self._callers, self._path.resolve())
        if path.resolve() in callers:
            raise self._mistake(node, f"{path.name} would run itself")
        with self._at(node):
            return _Reader(path, callers, self._allowance).flow()

    def _value(self, key: str, node: Node) -> Any:
        self._count(node)
        if key in HOLD_TARGETS:
            if not isinstance(node, MappingNode):
                key = "label" if isinstance(node, ScalarNode) else "bbox"
                return {key: self._value(key, node)}
            return {k: self._value(k, n) for k, n in self._mapping(node, TARGET_KEYS).items()}
        if isinstance(node, MappingNode):
            mapping = self._mapping(node)
            return {k: self._value("" if key == "inputs" else k, n) for k, n in mapping.items()}
        if isinstance(node, SequenceNode):
            return [self._value("", each) for each in node.value]
        return node.value.lower() if key in _WORDS else node.value

    def _mapping(self, node: Node, known: Collection[str] | None = None) -> dict[str, Node]:
        if node.value == "":
            return {}
        if not isinstance(node, MappingNode):
            raise self._mistake(node, "`key: value` lines belong here")
        entries: dict[str, Node] = {}
        for name, value in node.value:
            key = self._text(name).strip().lower()
            key = key.replace("-", "_") if known else key
            if key in entries:
                raise self._mistake(name, f"`{key}` is given twice")
            if known is not None and key not in known:
                near = "".join(difflib.get_close_matches(key, list(known), 1, 0))
                hint = f"; the nearest is `{near}`" if near else ""
                if key in Manner.model_fields:
                    hint = "; it goes beside a step, on a line of its own"
                raise self._mistake(name, f"there is no `{key}` here{hint}")
            entries[key] = value
        return entries

    def _text(self, node: Node) -> str:
        self._count(node)
        if not isinstance(node, ScalarNode):
            raise self._mistake(node, "plain text belongs here")
        return str(node.value)

    def _count(self, node: Node) -> None:
        if next(self._allowance, None) is None:
            raise self._mistake(node, f"the flow comes to over {_MOST_NODES} keys and values")

    def _where(self, node: Node) -> str:
        return f"{self._path}:{node.start_mark.line + 1}"

    def _mistake(self, node: Node, reason: str) -> PhysiclawError:
        recovery = "Correct it. `physiclaw flow schema` lists every step and key."
        return PhysiclawError("flow", f"{self._where(node)}: {reason}", recovery)

    @contextmanager
    def _at(self, node: Node) -> Iterator[None]:
        try:
            yield
        except PhysiclawError as error:
            reason = f"{self._where(node)}: {error.reason}"
            raise PhysiclawError("flow", reason, error.recovery) from None
