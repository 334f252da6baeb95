"""Convert the common commands of a Maestro file. What cannot come becomes a step that fails."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.flows.maestro_ids import Ids
from physiclaw.flows.reading import load
from physiclaw.flows.recorder import Inline, as_yaml
from physiclaw.flows.steps import MIDDLE, NAME, literal
from physiclaw.yaml_files import line_of, mistake, plain, read_documents

Step = dict[str, Any] | str
_PRESSES = {"tapOn": "tap", "doubleTapOn": "double_tap", "longPressOn": "long_press"}
_SIDES = {"below": "below", "above": "above", "leftOf": "left_of", "rightOf": "right_of"}
# These only tune Maestro's own waiting and scrolling.
_TUNING = (
    "retryTapIfNoChange", "waitToSettleTimeoutMs", "duration", "speed", "timeout", "centerElement",
    "visibilityPercentage",
)  # fmt: skip
_KEYS: dict[str, Step] = {"enter": {"type_text": Inline(submit=True)}, "home": "home_screen"}
_OPPOSITE = {"down": "up", "up": "down", "left": "right", "right": "left"}
# The settings, then the commands.
_DOCUMENTS = 2
# Maestro's own default, in characters, which is how a flow says that it wants the field empty.
_ERASES_ALL = 50
_AT_LAUNCH = ("clearState", "clearKeychain", "permissions")
_PATTERN = re.compile(r"[\\*+|\[\]^]|\(\?|\$(?![{\d])|\{\d")
_SURELY_A_PATTERN = re.compile(r"\.[*+]|[|\\^]|\(\?|\$")
_WHY = {
    "clearState": "an app's data cannot be cleared from outside",
    "clearKeychain": "the keychain cannot be cleared from outside",
    "permissions": "permissions are answered on the screen, as with `popups`",
}


class _NoWayError(Exception):
    pass


def _converted_name(path: Path) -> str:
    return f"{path.stem.removesuffix('.flow')}.flow.yaml"


def convert_files(
    files: Sequence[Path], app: str, ids: Ids
) -> tuple[dict[Path, Converter], list[str]]:
    """Write each, and its sub-flows, beside itself. Returns what was written, and the problems."""
    waiting, done, written, problems = list(files), set(), {}, []
    while waiting:
        if (path := waiting.pop(0)).resolve() in done:
            continue
        done.add(path.resolve())
        converter, out = Converter(path, app, ids), path.with_name(_converted_name(path))
        out = out if out != path else path.with_name(f"converted-{out.name}")
        try:
            text = _sealed(converter.flow().encode())
            if out.exists() and out.read_bytes() != text and not _is_untouched(out.read_bytes()):
                raise FlowError(f"{out} exists already, and is kept", "")
            write_atomically(out, text)
            written[out] = converter
        except PhysiclawError as error:
            problems.append(error.reason)
        waiting += converter.sub_flows
        problems += [*converter.problems, *converter.notes]
    for out in written:
        try:
            load(out)
        except PhysiclawError as error:
            problems.append(error.reason)
    if count := ids.add_new():
        problems.append(f"{ids.path}: say what shows for its {count} new ids, and import again")
    return written, problems


def _sealed(flow: bytes) -> bytes:
    digest = hashlib.sha256(flow.replace(b"\r", b"")).hexdigest()[:8]
    return (
        flow + f"# Converted ({digest}). Until it is edited, an import may replace it.\n".encode()
    )


def _is_untouched(flow: bytes) -> bool:
    flow = flow.replace(b"\r", b"")
    return _sealed(flow.rpartition(b"# Converted (")[0]) == flow


def _only(given: dict[str, Any], *known: str) -> None:
    for key, value in given.items():
        if key not in (*known, *_TUNING) and str(value).lower() != "false":
            raise _NoWayError(_WHY.get(key, f"`{key}` has no counterpart"))


def _fields(value: Any, first: str) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else {first: value} if value else {}


def _is_pattern(text: str) -> bool:
    """A sign that stands alone, such as +, is a label."""
    return bool(_PATTERN.search(re.sub(r"\\\W", "", text))) and len(text) > 1


def _is_true(value: object) -> bool:
    return str(value).lower() == "true"


def _place(point: str) -> list[float]:
    if not (found := re.fullmatch(r"\s*([\d.]+)%\s*,\s*([\d.]+)%\s*", point)):
        raise _NoWayError("a point has to be in percent")
    x, y = (min(0.99, max(0.01, float(each) / 100)) for each in found.groups())
    return [round(edge, 3) for edge in (x - 0.005, y - 0.005, x + 0.005, y + 0.005)]


class Converter:
    """`app` is the app's name on the home screen, which a bundle id does not tell."""

    def __init__(self, path: Path, app: str, ids: Ids | None = None) -> None:
        self._ids = ids
        self._inputs_of: dict[Path, dict[str, str] | None] = {}
        """Of each sub-flow that has been met. None if it cannot be read, or is being read."""
        self._path, self._app, self._app_id = path, app, ""
        self._inputs: dict[str, str] = {}
        self.problems: list[str] = []
        self.commands = 0
        self.notes: list[str] = []
        """Of commands that have come, but without one of their options."""
        self.sub_flows: list[Path] = []

    def flow(self) -> str:
        roots = read_documents(self._path, has_run=True)
        if not roots or len(roots) > _DOCUMENTS or not isinstance(roots[-1], SequenceNode):
            recovery = "It has `appId`, then `---`, then a list of commands."
            raise mistake(self._path, None, "this is no Maestro flow", recovery)
        head = roots[0].value if isinstance(roots[0], MappingNode) else []
        nodes = {str(plain(key)): value for key, value in head}
        config = {key: plain(value) for key, value in nodes.items()}
        self._app_id, env = str(config.get("appId", "")), config.get("env")
        self._inputs = {k.lower(): str(v) for k, v in env.items()} if isinstance(env, dict) else {}
        parts = {
            ours: self._steps(nodes[theirs])
            for theirs, ours in (("onFlowStart", "setup"), ("onFlowComplete", "teardown"))
            if theirs in nodes
        }
        parts["steps"] = self._steps(roots[-1]) or ["peek"]
        for key in [key for key in nodes if key in ("url", "properties")]:
            self.problems.append(f"{self._where(nodes[key])}: `{key}` has no counterpart")
        about = {"name": str(config.get("name") or self._path.stem), "tags": config.get("tags")}
        about["inputs"] = self._inputs
        about |= {part: parts.get(part) for part in ("setup", "steps", "teardown")}
        return as_yaml({"version": 1} | {key: value for key, value in about.items() if value})

    def _where(self, node: Node) -> str:
        return f"{self._path}:{line_of(node)}"

    def _steps(self, nodes: Node | None) -> list[Step]:
        steps: list[Step] = []
        for node in nodes.value if isinstance(nodes, SequenceNode) else ():
            self.commands += 1
            pairs = node.value if isinstance(node, MappingNode) else []
            name, value = pairs[0] if pairs else (node, None)
            try:
                if len(pairs) > 1:
                    raise _NoWayError("its options have to be indented under it")
                steps += self._command(str(plain(name)), value, self._where(node))
            except (_NoWayError, LookupError, TypeError, ValueError, AttributeError) as error:
                why = error if isinstance(error, _NoWayError) else "it is not written as expected"
                what = name.value if isinstance(name, ScalarNode) else "this"
                self.problems.append(f"{self._where(node)}: {what}: {why}")
                reason = f"line {line_of(node)}, {what}, was not converted: {why}"
                steps.append({"fail": literal(reason)[:500]})
        return steps

    def _command(self, name: str, node: Node | None, where: str) -> list[Step]:
        value = plain(node) if node else ""
        options: dict[str, Any] = {}
        if isinstance(value, dict):
            options |= {"name": value.pop("label")} if "label" in value else {}
            options |= {"optional": True} if _is_true(value.pop("optional", "")) else {}
        if name in ("runFlow", "repeat", "retry"):
            pairs = node.value if isinstance(node, MappingNode) else []
            commands = [v for k, v in pairs if k.value == "commands"]
            steps = self._group(name, _fields(value, "file"), commands)
        else:
            steps = self._single(name, value, where)
        return [
            ({s: Inline()} if isinstance(s, str) else s) | options if options else s for s in steps
        ]

    def _single(self, name: str, value: Any, where: str) -> list[Step]:
        given = _fields(value, "text")
        match name:
            case "tapOn" | "doubleTapOn" | "longPressOn":
                times = int(given.pop("repeat", 1))
                given.pop("delay", None)
                press = {_PRESSES[name]: self._target(given)}
                return [{"repeat": {"times": times, "steps": [press]}} if times > 1 else press]
            case "assertVisible" | "assertNotVisible":
                return [{"expect" if name == "assertVisible" else "expect_not": self._check(value)}]
            case "extendedWaitUntil":
                _only(given, "visible", "notVisible")
                seconds = min(600, float(given.get("timeout", "10000").replace("_", "")) / 1000)
                kinds = {"visible": "expect", "notVisible": "expect_not"}
                return [
                    {v: self._check(given[k]), "timeout_s": seconds}
                    for k, v in kinds.items()
                    if k in given
                ]
            case "inputText":
                return [{"type_text": self._text(given["text"])}]
            case "eraseText" if (
                not value
                or int(_fields(value, "charactersToErase")["charactersToErase"]) >= _ERASES_ALL
            ):
                return [{"type_text": Inline(clear=True)}]
            case "copyTextFrom":
                return [{"read": Inline(_fields(self._check(value), "label"), **{"as": "copied"})}]
            case "pasteText":
                return [{"type_text": "${copied}"}]
            case "hideKeyboard":
                return [{"type_text": Inline(close_keyboard=True)}]
            case "pressKey" if _fields(value, "key")["key"].lower() in _KEYS:
                return [_KEYS[_fields(value, "key")["key"].lower()]]
            case "launchApp":
                _only(given := _fields(value, "appId"), "appId", "stopApp", *_AT_LAUNCH)
                fresh = given.get("stopApp", "true").lower() == "true"
                app = self._app_name(given)
                for key in _AT_LAUNCH:
                    if str(given.get(key)).lower() not in ("none", "false"):
                        self.notes.append(f"{where}: without {key}: {_WHY[key]}")
                return [{"open_app": Inline(name=app, fresh=fresh)}]
            case "stopApp" | "killApp":
                return [{"open_app": self._app_name(_fields(value, "appId"))}, "force_quit"]
            case "scroll":
                return [{"swipe": Inline(direction="up")}]
            case "swipe":
                return [self._swipe(given)]
            case "scrollUntilVisible":
                _only(given, "element", "direction")
                way = given.get("direction", "down").lower()
                if isinstance(label := self._target(given["element"]), str):
                    return [{"scroll_to": Inline(label=label, direction=way)}]
                swipe = {"swipe": Inline(direction=_OPPOSITE[way], speed="slow")}
                until = self._check(given["element"])
                return [{"repeat": {"times": 20, "until": until, "steps": [swipe]}}]
            case "takeScreenshot":
                return [{"picture": self._text(_fields(value, "path")["path"])}]
            case "back":
                return ["go_back"]
            case "waitForAnimationToEnd":  # every gesture does
                return []
        raise _NoWayError(_WHY.get(name, "it has no counterpart, or none with that value"))

    def _group(self, name: str, given: dict[str, Any], commands: list[Node]) -> list[Step]:
        _only(given, "file", "env", "commands", "when", "times", "while", "maxRetries")
        when = self._condition(given["when"]) if "when" in given else {}
        if when is None:
            return []
        if "file" in given:
            self.sub_flows.append(file := self._path.parent / given["file"])
            inputs = self._passed(file, {k.lower(): v for k, v in given.get("env", {}).items()})
            name_there = Path(given["file"]).with_name(_converted_name(file)).as_posix()
            body: list[Step] = [{"run_flow": Inline(file=name_there, inputs=inputs)}]
        elif "env" in given:
            raise _NoWayError("`env` goes only with a file")
        else:
            body = self._steps(commands[0]) or ["peek"]
        if name == "retry":
            return [{"retry": {"times": int(given.get("maxRetries", 1)) + 1, "steps": body}}]
        if name == "runFlow":
            return [{"steps": body, **when}]
        if "while" not in given:
            return [{"repeat": {"times": int(given["times"]), "steps": body}}]
        if not (going := self._condition(given["while"])):
            raise _NoWayError("it would never end, or never run")
        guarded = {"steps": body, **going}
        return [{"repeat": {"times": int(given.get("times", 20)), "steps": [guarded]}}]

    def _passed(self, file: Path, env: dict[str, str]) -> dict[str, str]:
        """In Maestro a sub-flow sees all its caller's variables. Here it is given those it uses."""
        if (key := file.resolve()) not in self._inputs_of:
            self._inputs_of[key], inner = None, Converter(file, self._app, self._ids)
            inner._inputs_of = self._inputs_of
            with suppress(PhysiclawError):  # its own conversion tells of that
                inner.flow()
                self._inputs_of[key] = inner._inputs
        if (used := self._inputs_of[key]) is None:
            return {name: self._text(text) for name, text in env.items()}
        needed = (name for name, default in used.items() if name in env or not default)
        return {name: self._text(env.get(name, f"${{{name}}}")) for name in needed}

    def _condition(self, given: dict[str, Any]) -> dict[str, Any] | None:
        """None if it is for another platform."""
        _only(given, "visible", "notVisible", "platform", "label")
        if given.get("platform", "ios").lower() != "ios":
            return None
        kinds = {"visible": "when", "notVisible": "unless"}
        return {ours: self._check(given[key]) for key, ours in kinds.items() if key in given}

    def _swipe(self, given: dict[str, Any]) -> Step:
        _only(given, "direction", "start", "end", "from")
        if "start" in given:
            start, end = _place(given["start"]), _place(given["end"])
            return {"drag": Inline(start=start, end=end, hold=False)}
        at = _fields(self._target(given["from"]), "label") if "from" in given else MIDDLE
        if "regex" in at:
            raise _NoWayError("a swipe starts at a label, and at no regular expression")
        return {"swipe": Inline(at, direction=given["direction"].lower())}

    def _app_name(self, given: dict[str, Any]) -> str:
        if given.get("appId", self._app_id) != self._app_id:
            raise _NoWayError("give the other app's name to open_app")
        self._inputs.setdefault("app", self._app)
        return "${app}"

    def _text(self, text: str) -> str:
        def variable(found: re.Match[str]) -> str:
            if (name := found[1].strip()) == "maestro.copiedText":
                return "${copied}"
            if not re.fullmatch(NAME, name):
                raise _NoWayError("JavaScript cannot be run")
            self._inputs.setdefault(name.lower(), "")
            return f"${{{name.lower()}}}"

        return re.sub(r"\$\{(.*?)\}", variable, text)

    def _label(self, text: str) -> str:
        if _is_pattern(text):
            raise _NoWayError("only a label can place another, and no regular expression")
        return self._text(re.sub(r"\\(\W)", r"\1", text))

    def _placing(self, given: dict[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {"index": int(given["index"])} if "index" in given else {}
        for theirs, ours in _SIDES.items():
            if theirs in given:
                _only(anchor := self._selector(given[theirs]), "text")
                found[ours] = self._label(anchor["text"])
        return found

    def _selector(self, value: Any) -> dict[str, Any]:
        """An id gives way to the text beside it, or else to what the owner says that it shows."""
        given = _fields(value, "text")
        if (name := given.pop("id", None)) is None or "text" in given:
            return given
        if not (shows := self._ids and self._ids.target(name)):
            where = f" in {self._ids.path.name}" if self._ids else ""
            raise _NoWayError(f"a camera sees no id: say what shows for `{name}`{where}")
        if isinstance(shows, dict):
            return given | {"target": shows}
        return given | {"text": re.sub(r"([\\*+|\[\]^(]|\$(?!\{)|(?<!\$)\{)", r"\\\1", shows)}

    def _target(self, value: Any) -> Any:
        given = self._selector(value)
        if set(given) - set(_TUNING) == {"point"}:
            return _place(given["point"])
        _only(given, "text", "target", "index", *_SIDES)
        if "target" in given or _is_pattern(given["text"]):
            return self._check(value)
        label, placing = self._label(given["text"]), self._placing(given)
        return Inline(label=label, **placing) if placing else label

    def _check(self, value: Any) -> Any:
        """Maestro's text is a regular expression for the whole label, in any letter case."""
        given = self._selector(value)
        _only(given, "text", "target", "index", "enabled", *_SIDES)
        if unknown := {"checked", "focused", "selected"} & set(given):
            raise _NoWayError(f"`{unknown.pop()}` has no counterpart: use `switch` and `state`")
        enabled = {"enabled": _is_true(given["enabled"])} if "enabled" in given else {}
        if "target" in given:
            return Inline(given["target"] | enabled | self._placing(given))
        is_pattern = _PATTERN.search(text := given["text"]) and re.search(r"\w", text)
        words = re.split(r"(\$\{.*?\})", self._text(text))
        spelt = "".join(w if is_pattern or n % 2 else re.escape(w) for n, w in enumerate(words))
        pattern = spelt.replace("\\ ", " ")
        if is_pattern and not _SURELY_A_PATTERN.search(text):  # Maestro takes "Apple TV+" both ways
            pattern += "|" + re.escape(text).replace("\\ ", " ")
        return Inline(regex=f"(?i)^(?:{pattern})$", **enabled, **self._placing(given))
