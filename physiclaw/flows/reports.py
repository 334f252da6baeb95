"""JUnit XML for a build server, and one HTML file for a person."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from physiclaw.flows.outcome import Outcome, Taken

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Flow report</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
ol { display: flex; flex-wrap: wrap; gap: 1rem; padding: 0; list-style: none }
li { flex: 0 1 13rem; padding: .6rem; border: 1px solid #8885; border-radius: .6rem }
li, pre { overflow-wrap: anywhere; white-space: pre-wrap }
li.failed { border: 2px solid #d33 } li.skipped { opacity: .6 }
img { display: block; width: 100%; margin-top: .5rem; border-radius: .4rem }
pre { padding: 1rem; background: #8882; border-radius: .6rem }
small { display: block; opacity: .7 } .passed { color: #1a8f3c } .not { color: #d33 }
</style>"""


def _legal(text: str) -> str:
    """XML cannot hold most control characters, even escaped."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)


def junit(outcomes: Sequence[Outcome]) -> bytes:
    """Only the app's doing is a failure. Anything else that stops a flow is an error."""
    kinds = [{"passed": "", "failed": "failure"}.get(each.status, "error") for each in outcomes]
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
        steps = (f"{each.verdict} {each.step}" for each in outcome.taken)
        SubElement(case, "system-out").text = _legal("\n".join(steps))
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _card(number: int, taken: Taken) -> str:
    picture = taken.picture and base64.b64encode(taken.picture).decode()
    return (
        f'<li class="{taken.verdict}"><b>{number}. {escape(str(taken.step))}</b>'
        f"<small>{taken.verdict}, {taken.seconds:.1f} s</small>"
        f"<small>{escape(taken.report)}</small>"
        + (
            f'<img alt="The screen after" src="data:image/jpeg;base64,{picture}">'
            if picture
            else ""
        )
        + "</li>"
    )


def html(outcomes: Sequence[Outcome]) -> bytes:
    passed = sum(each.status == "passed" for each in outcomes)
    parts = [_HEAD, f"<h1>{passed} of {len(outcomes)} flows passed</h1>"]
    for outcome in outcomes:
        tone = "not" if outcome.error else "passed"
        parts += [f'<h2>{escape(outcome.name)}: <span class="{tone}">{outcome.status}</span></h2>']
        parts += ["<ol>", *(_card(*each) for each in enumerate(outcome.taken, 1)), "</ol>"]
        parts += [f"<pre>{escape(outcome.explained())}</pre>"] * bool(outcome.error)
    return _legal("\n".join(parts)).encode()
