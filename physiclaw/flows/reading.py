"""From a YAML file to a flow."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from physiclaw.control.arguments import checked
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.flows.checks import GROUPS
from physiclaw.flows.steps import (
    CHECK_KEYS,
    HAVE_STEPS,
    HOLD_CHECKS,
    HOLD_TARGETS,
    KINDS,
    NAME,
    PARTS,
    TARGET_KEYS,
    Flow,
    Step,
    StepOptions,
    check_steps,
    keys_of,
    secrets_in,
    variables_in,
)
from physiclaw.settings import user_dir
from physiclaw.yaml_files import MOST_NODES, MistakeError, line_of, mistake, read_documents

SUFFIXES = (".yaml", ".yml")
TOP_KEYS = ("version", "name", "description", "inputs", "tags", *PARTS)
# These hold one of a few fixed words, which may be written in any letter case.
_WORDS = ("direction", "size", "speed", "method", "state", "icon", "button")


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:40] or "flow"


def tags_in(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,，]+", " ".join(texts).casefold()))


def saved_flows() -> list[Path]:
    return sorted(p for p in (user_dir() / "flows").glob("*") if p.suffix.lower() in SUFFIXES)


def flow_named(path: Path) -> Flow:
    """By its path, or else by its name among the saved flows."""
    saved = (each for each in saved_flows() if slug(each.name.split(".")[0]) == slug(str(path)))
    return load(path if path.exists() else next(saved, path))


def load(path: Path) -> Flow:
    """Raises at the first mistake, with its file and line."""
    try:
        return _Reader(path, (), iter(range(MOST_NODES))).flow()
    except RecursionError:
        raise FlowError(f"{path} is nested too deeply", "Flatten it.") from None


class _Reader:
    """`allowance` runs out, so that sub-flows cannot multiply without end."""

    def __init__(self, path: Path, callers: tuple[Path, ...], allowance: Iterator[int]) -> None:
        self._path, self._callers, self._allowance = path, callers, allowance

    def flow(self) -> Flow:
        if not (roots := read_documents(self._path)):
            raise mistake(self._path, None, "there are no `steps`", "Write some.")
        if len(roots) > 1:
            recovery = "If it is Maestro's, convert it with `physiclaw flow import`."
            raise mistake(self._path, roots[1].start_mark, "a second document begins", recovery)
        top = self._mapping(roots[0], TOP_KEYS)
        about = {key: self._text(top[key]) for key in TOP_KEYS[:3] if key in top}
        if about.get("version", "1") != "1":
            raise self._mistake(top["version"], "this release reads only `version: 1`")
        inputs = self._mapping(top["inputs"]) if "inputs" in top else {}
        for name, node in inputs.items():
            if not re.fullmatch(NAME, name):
                raise self._mistake(node, f"`{name}` is no name for an input: use letters and _")
        parts = {key: self._steps(top.get(key)) for key in PARTS}
        if not parts["steps"]:
            raise self._mistake(top.get("steps", roots[0]), "there are no `steps`")
        for step in parts["popups"]:
            if not step.options.when:
                raise self._mistake(step.nodes[0], "a pop-up needs `when`, to tell it by")
        flow = Flow(
            about.get("name") or self._path.stem,
            self._path,
            description=about.get("description", ""),
            inputs={name: self._text(node) for name, node in inputs.items()},
            tags=self._tags(top["tags"]) if "tags" in top else (),
            **parts,
        )
        check_steps(flow.own_steps, dict(flow.inputs))
        return flow

    def _tags(self, node: Node) -> tuple[str, ...]:
        return tags_in(map(self._text, node.value if isinstance(node, SequenceNode) else [node]))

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
        entries = self._mapping(node, [*KINDS, *StepOptions.model_fields])
        if len(kinds := [key for key in entries if key in KINDS]) != 1:
            raise self._mistake(node, f"a step does one thing, and this does {len(kinds)}")
        kind, value = kinds[0], entries.pop(kinds[0])
        keys = [*keys_of(kind), "steps"] if kind in HAVE_STEPS else [*keys_of(kind)]
        if kind in HAVE_STEPS and isinstance(value, SequenceNode):
            nodes: dict[str, Node] = {"steps": value}
        elif isinstance(value, MappingNode) or value.value == "":
            nodes = self._mapping(value, keys)
        elif keys:
            is_box = isinstance(value, SequenceNode) and "bbox" in keys
            nodes = {"bbox" if is_box else keys[0]: value}
        else:
            raise self._mistake(value, f"{kind} takes nothing")
        body = self._steps(nodes.pop("steps", None))
        if kind in HAVE_STEPS and not body:
            raise self._mistake(node, f"{kind} needs `steps`")
        given = {key: self._value(key, each) for key, each in nodes.items()}
        with self._at(node):
            options = checked(kind, StepOptions, {k: self._value(k, n) for k, n in entries.items()})
        if variables_in(secrets_in(given)):
            raise self._mistake(node, "a secret's name cannot be a variable")
        flow = self._sub_flow(nodes["file"]) if "file" in nodes else None
        return Step(kind, given, options, self._path, line_of(node), (node, value), body, flow)

    def _sub_flow(self, node: Node) -> Flow:
        if "\0" in (name := self._text(node)):
            raise self._mistake(node, "that is no file's name")
        path = self._path.parent / name.replace("\\", "/")
        callers = (*self._callers, self._path.resolve())
        if path.resolve() in callers:
            raise self._mistake(node, f"{path.name} would run itself")
        with self._at(node):
            return _Reader(path, callers, self._allowance).flow()

    def _value(self, key: str, node: Node) -> Any:
        self._count(node)
        if key in GROUPS and isinstance(node, SequenceNode):
            return [self._value("when", each) for each in node.value]
        if key in HOLD_CHECKS:
            if isinstance(node, ScalarNode):
                return {"label": node.value}
            return {k: self._value(k, n) for k, n in self._mapping(node, CHECK_KEYS).items()}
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
                if key in StepOptions.model_fields:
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
            raise self._mistake(node, f"the flow comes to over {MOST_NODES} keys and values")

    def _mistake(self, node: Node, reason: str) -> PhysiclawError:
        recovery = "Correct it. `physiclaw flow schema` lists every step and key."
        return mistake(self._path, node.start_mark, reason, recovery)

    @contextmanager
    def _at(self, node: Node) -> Iterator[None]:
        try:
            yield
        except PhysiclawError as error:
            raise MistakeError(self._path, line_of(node), error) from None
