"""Read the YAML that people write. Every value stays its text: `No`, `007`, `12:30`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Mark, Node, ScalarNode, SequenceNode

from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.listing import quote

MOST_BYTES, MOST_NODES, _MOST_DEPTH = 200_000, 20_000, 100
_ODD_SPACE = re.compile(r"^[ -]*(?:\w+[:：])?[\xa0\u2000-\u200b\u202f\u3000]", re.MULTILINE)
_MARK = re.compile(r"[!&]\S*")
# A comment that is set off by two spaces, and has one after its sign, is meant as one.
_DOUBTFUL_COMMENT = re.compile(r"(?: #|[ \t]+#(?=[^\s\0])|\r?\n[ \t]+#(?=\d))[^\r\n\0]*")


class MistakeError(FlowError):
    """At a line of a file. Its `cause` may be in another file, which that line runs."""

    def __init__(self, path: Path, line: int, cause: PhysiclawError) -> None:
        super().__init__(f"{path}:{line}: {cause.reason}", cause.recovery)
        self.path, self.line = path, line
        self.problem: str = cause.problem if isinstance(cause, MistakeError) else cause.reason


def mistake(path: Path, at: Mark | None, reason: str, recovery: str) -> MistakeError:
    """With file and line. A space that only looks like one is the likelier cause."""
    line, text = (at.line + 1, at.buffer or "") if at else (1, "")
    if odd := _ODD_SPACE.search(text):
        odd_line = text.count("\n", 0, odd.end()) + 1
        reason += f" (line {odd_line} has a no-break or wide space, which YAML takes for a letter)"
        recovery = f"Type a plain space there. {recovery}"
    return MistakeError(path, line, FlowError(reason, recovery))


def read_documents(path: Path, *, has_run: bool = False) -> list[Node]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = f"cannot read {path}: {getattr(error, 'strerror', error)}"
        raise FlowError(reason, "Check the path.") from None
    if len(content) > MOST_BYTES:
        raise FlowError(f"{path} is over {MOST_BYTES // 1000} kB", "Split it.")
    return documents(content, path, has_run=has_run)


def documents(content: str | bytes, path: Path, *, has_run: bool = False) -> list[Node]:
    """Aliases cannot make them large, nor endless, and no word of a value is dropped.

    In a file that `has_run` in another program, words after " # " were a comment there too.
    """
    try:
        roots: list[Node] = list(yaml.compose_all(content, yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        recovery = (
            "Indent with spaces. Put quotes round text with a colon, and round ${name} in {}."
        )
        raise mistake(path, error.problem_mark, str(error.problem), recovery) from None
    except yaml.YAMLError:
        raise FlowError(f"{path} is not text", "Save it as UTF-8.") from None
    except RecursionError:
        raise FlowError(f"{path} is nested too deeply", "Flatten it.") from None
    for count, (node, depth) in enumerate(_walk(roots)):
        if depth > _MOST_DEPTH:
            raise mistake(path, node.start_mark, "it is nested too deeply", "Flatten it.")
        if count > MOST_NODES:
            reason = f"it comes to over {MOST_NODES} keys and values"
            raise mistake(path, node.start_mark, reason, "Make it shorter.")
        _require_nothing_dropped(node, path, has_run)
    return roots


def _walk(roots: list[Node]) -> Iterator[tuple[Node, int]]:
    waiting = [(root, 0) for root in reversed(roots)]
    while waiting:
        yield (found := waiting.pop())
        node, depth = found
        pairs = node.value if isinstance(node, MappingNode) else ()
        inner = node.value if isinstance(node, SequenceNode) else [n for p in pairs for n in p]
        waiting += [(each, depth + 1) for each in reversed(inner)]


def line_of(node: Node) -> int:
    return node.start_mark.line + 1


def plain(node: Node) -> Any:
    """Text, lists and dicts."""
    if isinstance(node, MappingNode):
        return {str(plain(key)): plain(value) for key, value in node.value}
    return list(map(plain, node.value)) if isinstance(node, SequenceNode) else node.value


def _require_nothing_dropped(node: Node, path: Path, has_run: bool) -> None:
    """YAML takes ` #1234` for a comment, and a leading `!word` or `&word` for a mark of its own."""
    if not (isinstance(node, ScalarNode) and (text := node.start_mark.buffer)):
        return
    start, end = node.start_mark.pointer or 0, node.end_mark.pointer or 0
    recovery = "If it belongs to the value, put quotes round the whole value."
    mark = _MARK.match(text, start, end)
    if mark and (mark[0].startswith("!") or f"*{mark[0][1:]}" not in text):
        at, dropped = node.start_mark, mark[0]
    elif not node.style and (comment := _DOUBTFUL_COMMENT.match(text, end)):
        at, dropped = node.end_mark, comment[0].strip()
        if has_run and re.match(r"#\s+\D", dropped):
            return
        recovery += " If it is a comment, write two spaces before the # and one after it."
    else:
        return
    reason = f"{quote(dropped)} is ambiguous: YAML would drop it, and leave {quote(node.value)}"
    raise mistake(path, at, reason, recovery)
