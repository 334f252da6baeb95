"""Its macros, as flows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from yaml import MappingNode, Node, SequenceNode

from physiclaw.flows.reading import load, slug
from physiclaw.flows.recorder import as_yaml
from physiclaw.importing.importer import Importer, NotImportedError, bad_line
from physiclaw.yaml_files import MistakeError, documents, line_of, plain

_BANDS = {"top": [0, 0, 1, 0.25], "bottom": [0, 0.75, 1, 1]}
_BANDS |= {"left": [0, 0, 0.3, 1], "right": [0.7, 0, 1, 1]}
_PRESSES = ("tap", "double_tap", "long_press")
_BARE = ("home_screen", "go_back", "force_quit", "peek", "screenshot", "unlock_phone")
_VERBS = (*_PRESSES, *_BARE, "swipe", "wait", "send_to_clipboard", "run")
_CHECKS = ("require", "forbid", "when", "skip_when", "expect")
_BESIDE = ("at", "size", "speed", "with", "hint", *_CHECKS)
_MISSING = r"cannot read .*[/\\](.*)\.flow\.yaml: .*"
_REFERENCE = re.compile(r"(\{\{|\}\}|\{\w+\}|<<\w+>>|\$(?=\{))")


def placeholders(importer: Importer) -> dict[str, Any]:
    for path in importer.find("playbooks/placeholders.y*ml"):
        with importer.trying(importer.name(path)):
            return dict(plain(_root(importer, path)))
    return {}


def bring(importer: Importer, tokens: dict[str, Any]) -> None:
    flows: dict[Path, tuple[str, str]] = {}
    for path in importer.find("macros/*.yml", "macros/*.yaml", "macros/*/macro.y*ml"):
        with importer.trying(importer.name(path)):
            name = path.parent.name if path.parent.parent != importer.source else path.stem
            if name.startswith("_"):
                importer.read(path)
                raise NotImportedError("a name that starts with _ marks a draft")
            text = _Macro(tokens).flow(name, _root(importer, path))
            flows[path] = f"{slug(name)}.flow.yaml", text
    with TemporaryDirectory() as folder:  # each is checked beside those that it runs
        for name, text in flows.values():
            Path(folder, name).write_bytes(text.encode())
        for path, (name, text) in flows.items():
            with importer.trying(what := importer.name(path)):
                try:
                    load(Path(folder, name))
                except MistakeError as error:
                    problem = re.sub(
                        _MISSING, r"it runs the macro \1, which did not come", error.problem
                    )
                    problem = problem.replace(folder, "flows")
                    raise bad_line(_line_in_macro(text, error.line), problem) from None
                importer.create(what, f"flows/{name}", text)


def _line_in_macro(flow: str, line: int) -> int:
    """Of the step that became that line of the flow. Each step is named after where it stood."""
    steps = documents(flow, Path())[0].value[-1][1].value
    names = [plain(step)["name"] for step in steps if line_of(step) <= line]
    return int(names[-1].removeprefix("line ")) if names else 1


def _root(importer: Importer, path: Path) -> MappingNode:
    roots = documents(importer.read(path), Path(path.name))
    if not (roots and isinstance(roots[0], MappingNode)):
        raise bad_line(1, "`key: value` lines belong here")
    return roots[0]


def _lower(value: Any) -> Any:
    return {k.strip().lower(): v for k, v in value.items()} if isinstance(value, dict) else value


class _Macro:
    def __init__(self, tokens: dict[str, Any]) -> None:
        self._tokens, self._needs_dollar = tokens, False

    def flow(self, name: str, root: Node) -> str:
        head = _lower(plain(root))
        if str(head.get("enabled")).lower() in ("false", "no", "off"):
            raise NotImportedError("it is switched off")
        if str(head.get("kind", "macro")).lower() != "macro" or head.get("schema", "1") != "1":
            raise bad_line(1, "it is no macro of schema 1")
        nodes = next((v for k, v in root.value if str(k.value).lower() == "steps"), None)
        if not isinstance(nodes, SequenceNode) or not isinstance(head.get("inputs") or {}, dict):
            raise bad_line(1, "it needs a list of steps, and its inputs by name")
        inputs = {}
        for key, about in (head.get("inputs") or {}).items():
            default = _lower(about).get("default", "") if isinstance(about, dict) else ""
            inputs[key] = self._text(default)
        steps = []
        for node in nodes.value:
            number = line_of(node)
            try:
                steps.append({"name": f"line {number}"} | self._step(_lower(plain(node))))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                reason = f"it needs {error}" if isinstance(error, KeyError) else str(error)
                is_ours = isinstance(error, ValueError | KeyError)
                raise bad_line(number, reason if is_ours else "this step is misshapen") from None
        inputs |= {"dollar_sign": "$"} if self._needs_dollar else {}
        about = {"version": 1, "name": name, "description": str(head.get("description", ""))}
        return as_yaml(about | ({"inputs": inputs} if inputs else {}) | {"steps": steps})

    def _text(self, text: str, literal: Callable[[str], str] = str) -> str:
        def piece(part: str) -> str:
            if part.startswith("<<") and _REFERENCE.fullmatch(part):
                if part[2:-2] not in self._tokens:
                    raise ValueError(f"playbooks/placeholders.yml has no {part[2:-2]}")
                return literal(str(self._tokens[part[2:-2]]))
            if part == "$":  # just before a brace, it would begin a variable or an escape
                self._needs_dollar = True
                return "${dollar_sign}"
            if re.fullmatch(r"\{\w+\}", part):
                return f"${part}"
            return literal(part[0] if part in ("{{", "}}") else part)

        return "".join(map(piece, _REFERENCE.split(text)))

    def _step(self, step: Any) -> dict[str, Any]:
        step = {step.strip().lower(): ""} if isinstance(step, str) else step
        step = _from_old_form(step) if "tool" in step else step
        verbs = [key for key in step if key in _VERBS]
        if unknown := [key for key in step if key not in (*_VERBS, *_BESIDE)]:
            raise ValueError(f"`{unknown[0]}` cannot come over")
        if len(verbs) != 1:
            raise ValueError(f"a step does one thing, and this does {len(verbs)}")
        parts = list(self._parts(verbs[0], step))
        conditions = {
            ours: self._check(step[theirs])
            for theirs, ours in (("when", "when"), ("skip_when", "unless"))
            if theirs in step
        }
        return (parts[0] if len(parts) == 1 else {"steps": parts}) | conditions

    def _parts(self, verb: str, step: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for theirs, ours in (("require", "expect"), ("forbid", "expect_not")):
            if theirs in step:
                yield {ours: self._check(step[theirs])}
        value = step[verb]
        if verb in _PRESSES:
            yield {verb: {"bbox": _box(step["at"])}}
        elif verb == "swipe":
            how = {key: step[key] for key in ("size", "speed") if key in step}
            yield {verb: {"bbox": _box(step["at"]), "direction": value, **how}}
        elif verb == "wait":
            yield {"sleep": value}
        elif verb == "run":
            inputs = {key: self._text(text) for key, text in (step.get("with") or {}).items()}
            yield {"run_flow": {"file": f"{slug(value)}.flow.yaml", "inputs": inputs}}
        else:
            yield {verb: {} if verb in _BARE else self._text(value)}
        if "expect" in step:
            yield {"expect": self._check(step["expect"])}

    def _check(self, check: Any, within: Any = None) -> dict[str, Any]:
        """Its checks are for a part of a label, in that letter case."""
        if isinstance(check, list):
            return {"any_of": [self._check(each, within) for each in check]}
        if isinstance(check, str):
            pattern = self._text(check, lambda part: re.escape(part).replace("\\ ", " ?"))
            box = _BANDS.get(within.lower()) if isinstance(within, str) else None
            inside = {"inside": box or _box(within)} if within else {}
            return {"regex": f"^{pattern}$" if len(check) == 1 else pattern, **inside}
        check = _lower(check)
        within = check.pop("within", within)
        if len(check) != 1 or not set(check) <= {"text", "and", "or", "not"}:
            raise ValueError("a check has one of text, and, or, not")
        ((kind, inner),) = check.items()
        if kind == "and":
            return {"all_of": [self._check(each, within) for each in inner]}
        ours = self._check(inner, within)
        return {"none_of": [ours]} if kind == "not" else ours


def _box(edges: Any) -> list[float]:
    match edges:
        case [_, _, _, _]:
            return list(map(float, edges))
    raise ValueError("a box has four numbers")


def _from_old_form(step: dict[str, Any]) -> dict[str, Any]:
    given, guard = _lower(step.get("with") or {}), _lower(step.get("guard") or {})
    value = next((given[key] for key in ("text", "seconds", "direction") if key in given), "")
    rest = {key: given[key] for key in ("size", "speed") if key in given}
    rest |= {"at": given["bbox"]} if "bbox" in given else {}
    rest |= {k: each for k, each in step.items() if k not in ("name", "tool", "with", "guard")}
    return {step["tool"].strip().lower(): value, **rest, **guard}
