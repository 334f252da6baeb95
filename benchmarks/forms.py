"""The cases of ../shared/forms/cases.json, in the twin's browser and in real time."""

import json
import re
import time

from benchmarks.sweep import sweep
from benchmarks.web.site import site
from harness.resources import SHARED
from harness.rigs import twin_rig
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.errors import PhysiclawError
from physiclaw.flows.maestro import Converter
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow
from physiclaw.settings import Settings

FORMS = json.loads((SHARED / "forms/cases.json").read_text("utf-8"))


def maestro(gate, commands):
    source, converted = (gate.state.folder / name for name in ("maestro.yaml", "new.flow.yaml"))
    source.write_text("appId: any\n---\n" + "".join(f"- {each}\n" for each in commands))
    converted.write_text(Converter(source, "").flow())
    outcome = run_flow(load(converted), gate, {})
    return not outcome.error, "\n".join(f"{each.verdict} {each.step}" for each in outcome.taken)


def make_call(gate, tool, arguments=None):
    """Whether it succeeded, and its reply."""
    try:
        if tool == "maestro":
            return maestro(gate, arguments)
        result = gate.call(tool, arguments or {})
    except PhysiclawError as error:
        return False, error.with_listing
    return not result.failed, json.dumps(result.to_json(), ensure_ascii=False)


def holds(right, ok, replies, events, written):
    fields = dict(each.split("=", 1) for each in events if "=" in each)
    felt = [each for each in events if "=" not in each]
    return (
        right.get("felt", felt) == felt
        and all(fields.get(name, "") == value for name, value in right.get("fields", {}).items())
        and not any(re.search(never, each) for never in right.get("never", ()) for each in felt)
        and right.get("ok", ok) == ok
        and bool(re.search(right.get("says", ""), replies[-1]))
        and not any(each in "".join(replies) + written for each in right.get("hides", ()))
    )


def case(number, forms=FORMS["cases"], pages=None):
    form = forms[number % len(forms)]
    seed = 5 * (number // len(forms))  # the pages are laid out for every fifth's phone
    languages = ["ru"] if form["name"] == "scripts" else []
    with (
        site(pages, folders={"forms": SHARED / "forms"}) as url,
        twin_rig(seed, languages=languages) as wired,
    ):
        rig = wired.rig
        gate = Gate(
            wired.body, phone_platform(), rig.clock, rig.folder, Settings(), FORMS["secrets"]
        )
        wired.twin.open(f"{url}/{form.get('own') or 'forms/' + form['page']}")
        time.sleep(1)
        began, results = time.monotonic(), [make_call(gate, *call) for call in form["calls"]]
        events = wired.twin.browser.evaluate("felt")
        written = "".join(p.read_text("latin-1") for p in rig.folder.rglob("*") if p.is_file())
    replies = [reply for _, reply in results]
    return {
        "name": form["name"],
        "passed": any(holds(r, results[-1][0], replies, events, written) for r in form["right"]),
        "succeeded": results[-1][0],
        "seconds": round(time.monotonic() - began),
        "felt": events[-4:],
        "replies": [reply[:400] for reply in replies],
    }


def report(rows):
    for row in rows:
        print("pass" if row["passed"] else f"FAIL {row['felt']} {row['replies'][-1]}", row["name"])
    print("Rightly refused:", [r["name"] for r in rows if r["passed"] and not r["succeeded"]])
    print(f"Twin: {sum(row['passed'] for row in rows)} of {len(rows)} passed")


if __name__ == "__main__":
    report(sweep("forms", case, len(FORMS["cases"]), __doc__))
