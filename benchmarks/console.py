"""In real time on the twin: the same taps with no console, and with one open in Chromium."""

import argparse
import random
import tempfile
import time
from contextlib import nullcontext
from statistics import fmean

from harness.browsers import chromium, opened
from harness.commands import serving
from physiclaw import connect


def timed(phone, pause_s):
    """Into a page and out again. The pauses let taps fall on the console's own glances."""
    seconds = []
    for label in ("General", "Back"):
        time.sleep(pause_s)
        start = time.perf_counter()
        assert phone.tap(label).changed
        seconds.append(time.perf_counter() - start)
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10, help="rounds, of two taps each way")
    count, taps = parser.parse_args().count, {False: [], True: []}
    with tempfile.TemporaryDirectory() as folder, serving(folder, "--sim") as http, chromium() as b:
        phone = connect(url := str(http.base_url))
        phone.tap("Settings")
        for number in range(count):
            pause_s = random.Random(number).uniform(0, 4)
            for watched in (False, True)[:: 1 if number % 2 else -1]:
                with opened(b, url) if watched else nullcontext() as page:
                    if page:
                        page.locator("#listing button").first.wait_for()
                    taps[watched] += timed(phone, pause_s)
    alone, watched = fmean(taps[False]), fmean(taps[True])
    print(f"Twin: {alone:.2f} s alone, {watched:.2f} s with a console: {watched / alone:.3f}×")
