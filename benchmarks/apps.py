"""The real apps' screens of ../shared/screens/apps, as screenshots and through the twin's camera.

Every third screen is set aside: develop on the others, and use `--set-aside` only to report.
The twin stretches a picture to its phone's shape, and its island, corners and button hide parts.
The judge is ../shared/score_apps.py.
"""

import argparse
import json
import runpy
from collections import Counter, defaultdict

from benchmarks.languages import seen
from harness.lettering import drawn
from harness.resources import SHARED
from harness.rigs import screen_parser, twin_rig
from physiclaw.vision.pictures import read_picture

_JUDGE = runpy.run_path(str(SHARED / "score_apps.py"))


def screens(*, set_aside):
    """Each picture's name, its pixels and its truth."""
    paths = sorted(
        p for p in (SHARED / "screens/apps").iterdir() if p.with_suffix(".json").exists()
    )
    for number, path in enumerate(path for path in paths if path.suffix != ".json"):
        if (number % 3 == 0) == set_aside:
            truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
            yield path.stem, read_picture(path), truth


def filmed(pictures, seed):
    with twin_rig(seed, drawn([])) as wired:
        for picture in pictures:
            seen(wired, picture)
            yield wired.body.picture, wired.body.shortcuts.button


def is_korean(truth):
    return truth["script"] == "korean"


def scores(truth, picture, button):
    languages = ["ko"] if is_korean(truth) else []
    rows = [
        e.to_json() for e in screen_parser(*languages).see(picture, None, button).listing.elements
    ]
    count = Counter()
    for figure, holds, *_ in _JUDGE["judge"](truth, rows):
        count.update({figure: holds, (figure, "of"): 1})
    if truth.get("complete"):
        count.update({"phantoms": len(_JUDGE["phantoms"](truth, rows)), ("phantoms", "of"): 1})
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-aside", action="store_true")
    parser.add_argument("--seed", type=int, default=0, help="of the rig")
    options = parser.parse_args()
    _, pictures, truths = zip(*screens(set_aside=options.set_aside), strict=True)
    groups = defaultdict(Counter)
    plain = ((picture, None) for picture in pictures)
    for how, each in (("screenshots", plain), ("camera", filmed(pictures, options.seed))):
        for truth, look in zip(truths, each, strict=True):
            groups[how, "Korean" if is_korean(truth) else "others"].update(scores(truth, *look))
    print(f"{'':12}", *(f"{', '.join(group):>22}" for group in groups))
    for figure in (*_JUDGE["FIGURES"], "phantoms"):
        pairs = ((count[figure], count[figure, "of"]) for count in groups.values())
        print(f"{figure:12}", *(f"{f'{a}/{b} {a / max(1, b):.3f}':>22}" for a, b in pairs))


if __name__ == "__main__":
    main()
