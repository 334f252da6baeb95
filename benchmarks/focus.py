"""Where does reading begin to fail? Real screens through the twin's camera, further and further out
of focus: the sharpness of each frame, and how many of its labels are still read to the letter.
"""

import json

import cv2
import numpy as np

from benchmarks.labels import SCREENS
from benchmarks.sweep import sweep
from harness.rigs import screen_parser, twin_rig
from physiclaw.calibration.rectify import rectify
from physiclaw.camera.quality import SHARP_ENOUGH, Quality
from physiclaw.vision.pictures import read_picture

# In the camera's own units. Ten of them blur a frame by about one pixel.
OFFSETS = (0, 5, 8, 10, 12, 14, 17, 20, 25)


def case(number):
    path, frames = SCREENS[number % len(SCREENS)], []
    targets = json.loads(path.with_suffix(".json").read_text("utf-8"))["targets"]
    labels = [target["label"] for target in targets if target["kind"] == "text"]
    with twin_rig(number, read_picture(path)) as wired:
        profile, controls = wired.rig.tracker.profile, wired.twin.webcam.controls
        sharp = controls[cv2.CAP_PROP_FOCUS]
        for offset in OFFSETS:
            controls[cv2.CAP_PROP_FOCUS] = sharp + offset
            picture = rectify(wired.rig.camera.frame(), profile.camera_map, profile.screen_to_mm)
            text = " ".join(
                element.label for element in screen_parser().see(picture).listing.elements
            )
            read = sum(label in text for label in labels)
            frames.append([offset, round(Quality.of(picture).sharpness, 3), read])
    return {"labels": len(labels), "frames": frames}


if __name__ == "__main__":
    rows = sweep("focus", case, 40, __doc__)
    frames = np.array([(*frame, row["labels"]) for row in rows for frame in row["frames"]])
    offset, sharpness, read, labels = frames.T
    print("Twin: sharpness, frames, share of labels read")
    for low in np.arange(1.2, 1.9, 0.05)[::-1]:
        if (band := (sharpness >= low) & (sharpness < low + 0.05)).any():
            print(f"  {low:.2f} to {low + 0.05:.2f} {band.sum():4}", end=" ")
            print(f"{read[band].sum() / labels[band].sum():.3f}")
    in_focus = sharpness[offset == 0]
    print(f"In focus: {in_focus.min():.2f} to {in_focus.max():.2f};", end=" ")
    print(f"{(in_focus < SHARP_ENOUGH).sum()} of {len(in_focus)} are under {SHARP_ENOUGH}")
