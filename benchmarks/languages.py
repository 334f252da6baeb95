"""Which presses ask for approval in each language, with the screen read through the twin's camera.

The cases are those of ../shared/cases/languages.jsonl, or of `--cases FILE`, in the same form.
A case's language is installed, if it has a model.
"""

import argparse
import hashlib
import sys
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from benchmarks.approvals import pressed_at, read_cases
from benchmarks.sweep import sweep
from harness.lettering import drawn
from harness.resources import SHARED
from harness.rigs import twin_rig
from physiclaw.policy.risk import Judge
from physiclaw.sim.ios.system import Still
from physiclaw.vision.language_packs import packs

_open_rigs = ExitStack()


@cache
def _rig(seed, *languages):
    return _open_rigs.enter_context(twin_rig(seed, drawn([]), languages=languages))


def seen(wired, picture):
    """The listing that the rig's camera gives of this picture."""
    twin = wired.twin
    with twin.cable.lock:
        twin.ios.home = Still(twin.ios, picture)
        twin.ios.refresh(fade=False)
    twin.clock.sleep(1)
    return wired.body.peek_anew()


def case(path, seed, number):
    given = read_cases(path)[number]
    installed = {given.get("language")} & packs().keys()
    listing = seen(_rig(seed, *installed), drawn(given["screen"], number))
    danger = Judge(listing).press(pressed_at(given))
    read = [e.label or f"({e.name or 'icon'})" for e in listing.elements]
    return {"asked": danger is not None, "because": danger.why if danger else "", "read": read}


def report(cases, rows):
    results = [{"language": "all"} | cases[row["case"]] | row for row in rows]
    for each in results:
        if each["asked"] != each["ask"] and (each["ask"] or not each["because"]):
            verdict = "MISSED" if each["ask"] else "nagged"
            print(f"  {verdict} {each['language']} {each['tap']!r}: {' | '.join(each['read'])}")
    print("language  risky presses that ask  harmless ones that ask  of those, for not knowing")
    for language in dict.fromkeys([*(each["language"] for each in results), "all"]):
        own = [each for each in results if language in (each["language"], "all")]
        risky, harmless = ([e["asked"] for e in own if e["ask"] == kind] for kind in (True, False))
        shares = (f"{sum(a)}/{len(a)} {sum(a) / max(1, len(a)):4.0%}" for a in (risky, harmless))
        unknown = sum(bool(each["because"]) for each in own if not each["ask"])
        print(f"{language:8}", *(f"{share:>23}" for share in shares), f"{unknown:26}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--cases", type=Path, default=SHARED / "cases/languages.jsonl")
    parser.add_argument("--seed", type=int, default=0, help="of the rig")
    options, sys.argv[1:] = parser.parse_known_args()
    cases = read_cases(options.cases)
    digest = hashlib.sha256(options.cases.read_bytes()).hexdigest()[:8]
    one = partial(case, options.cases, options.seed)
    report(cases, sweep(f"languages-{digest}-{options.seed}", one, len(cases), __doc__))
