"""Time and peak memory at a usual size, and at ten times that."""

import io
import tempfile
import time
import tracemalloc
from pathlib import Path

from PIL import Image

from harness.agents import pin
from physiclaw.brain.knowledge import Knowledge
from physiclaw.flows import suites
from physiclaw.flows.reading import load
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.history import RunHistory
from physiclaw.journal.log import Journal
from physiclaw.listing import Box, Element
from physiclaw.settings import _read_toml
from physiclaw.vision.pictures import decode


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def named_steps(folder, count):
    steps = "".join(f"- tap: Row {n}\n  name: s{n}\n" for n in range(count))
    path = written(folder / "a.yaml", f"steps:\n{steps}")
    return lambda: [pin(flow, step) for flow in [load(path)] for step in flow.walk()]


def table_rows(folder, count):
    flow = load(written(folder / "a.yaml", "inputs: {a: }\nsteps:\n- tap: ${a}"))
    table = written(folder / "a.csv", "a\n" + "".join(f"Row {n}\n" for n in range(count)))
    return lambda: suites.cases([flow], {}, table)


def skills(folder, count):
    for number in range(count):
        written(
            folder / f"skills/{number}/SKILL.md", f"---\nname: s{number}\n---\n{'Words. ' * 300}"
        )
    return lambda: Knowledge(folder)


def words_in_settings(folder, count):
    path = written(folder / "a.toml", f"[policy]\nwords = {[f'word{n}' for n in range(count)]}")
    return lambda: _read_toml(path)


def journal_lines(folder, count):
    rows = tuple(Element(n, "text", f"Row {n}", Box(0.1, 0.2, 0.3, 0.4), 1) for n in range(30))
    for number in range(count):
        Journal(folder).add(JournalEntry.now("tap", run=f"r{number // 10}", after=rows))
    return lambda: RunHistory(folder).runs()


def megapixels(_, count):
    Image.new("RGB", (3000, 1000 * count // 3)).save(png := io.BytesIO(), "PNG")
    return lambda: decode(png.getvalue(), "a.png")


def measure(prepare, size):
    """The least of five times, and then the peak of what Python and NumPy allocate."""
    with tempfile.TemporaryDirectory() as folder:
        work, times = prepare(Path(folder), size), []
        for _ in range(5):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return min(times), peak


if __name__ == "__main__":
    usual = {
        named_steps: 300, table_rows: 100, skills: 30, words_in_settings: 500, journal_lines: 500,
        megapixels: 3,
    }  # fmt: skip
    for prepare, size in usual.items():
        (seconds, peak), (more_seconds, more_peak) = (measure(prepare, n * size) for n in (1, 10))
        print(
            f"{size} to {10 * size} {prepare.__name__.replace('_', ' ')}: "
            f"time {more_seconds / seconds:.1f}× ({more_seconds:.2f} s), "
            f"memory {more_peak / peak:.1f}×"
        )
