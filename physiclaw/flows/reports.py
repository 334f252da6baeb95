"""JUnit XML for a build server, and one HTML file for a person."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from jinja2 import Template

from physiclaw.flows.results import EXITS, FlowResult


def _legal(text: str) -> str:
    """XML cannot hold most control characters, even escaped."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)


def junit(outcomes: Sequence[FlowResult]) -> bytes:
    kinds = [EXITS[each.status].junit_kind for each in outcomes]
    counts = {
        "tests": len(kinds),
        "failures": kinds.count("failure"),
        "errors": kinds.count("error"),
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {k: str(n) for k, n in counts.items()}, name="physiclaw")
    for outcome, kind in zip(outcomes, kinds, strict=True):
        name, time = _legal(outcome.name), f"{outcome.seconds:.1f}"
        case = SubElement(suite, "testcase", classname="flows", name=name, time=time)
        if kind:
            problem = SubElement(case, kind, type=outcome.status, message=_legal(outcome.headline))
            problem.text = _legal(outcome.explained())
        if outcome.is_flaky and outcome.earlier:  # as Maven's Surefire writes it
            flake = SubElement(case, "flakyFailure", message=_legal(outcome.earlier.headline))
            flake.text = _legal(outcome.earlier.explained())
        steps = (f"{each.verdict} {each.step}" for each in outcome.taken)
        SubElement(case, "system-out").text = _legal("\n".join(steps))
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def html(outcomes: Sequence[FlowResult]) -> bytes:
    page = Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return _legal(page.render(outcomes=outcomes, b64encode=b64encode)).encode()
