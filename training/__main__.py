"""Remake models/marks.onnx and models/zones.onnx, and score them on examples kept from training."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from training import marks, material, screens
from training.export import export
from training.fitting import Course, fit
from training.material import Array
from training.names import MEANINGS
from training.networks import Marks, Zones
from training.page import ZONES

SURE = 0.8


def _score_marks(chances: Array, truth: Array) -> None:
    said, sure = chances.argmax(1), chances.max(1) > SURE
    named, has_name = sure & (said < len(MEANINGS)), truth < len(MEANINGS)
    right, wrong = ((named & each)[has_name].mean() for each in (said == truth, said != truth))
    others = named[truth == marks.CLASSES.index("other")].mean()
    print(f"Sets held out: {right:.3f} named, {wrong:.3f} misnamed; {others:.3f} of others named")


def _score_zones(chances: Array, truth: Array) -> None:
    for index, zone in enumerate(ZONES):
        said, true = chances[:, index] > SURE, truth[:, index] > 127
        found, right = said[true].mean(), true[said].sum() / max(1, said.sum())
        print(f"{zone}: {found:.3f} of its cells found; {right:.3f} of those said are right")


NETWORKS = {
    "marks": (Marks, marks.CLASSES, Course(marks.example, 24, 100_000, 3, 512), _score_marks),
    "zones": (Zones, ZONES, Course(screens.example, 30, 4_000, 3, 32), _score_zones),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=NETWORKS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=float, default=1, help="the share of the rounds to run")
    parser.add_argument("--into", type=Path, default=material.ROOT / "models")
    options = parser.parse_args()
    if not material.FILE.exists():
        material.prepare()
    for name in [options.only] if options.only else NETWORKS:
        kind, names, course, score = NETWORKS[name]
        torch.manual_seed(options.seed)
        rounds = max(1, round(course.rounds * options.size))
        fit(network := kind(), replace(course, rounds=rounds), options.seed)
        kept = [course.example(str(n), held_out=True) for n in range(course.examples // 20)]
        export(network, kept[0][0], names, path := options.into / f"{name}.onnx")
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        chances = [session.run(None, {"pictures": picture[None]})[0][0] for picture, _ in kept]
        score(np.stack(chances), np.stack([truth for _, truth in kept]))


if __name__ == "__main__":
    main()
