"""MiniWoB++ on the twin, in real time. Its tasks score themselves.

With `serve`, any caller of the tools plays them:

    python -m benchmarks.miniwob serve [--port 8048] [--seed N] [TASK...]

`POST /episodes/next` scores the episode under way, starts the next and returns its goal.
`GET /episodes` gives the score so far, which is also printed at the end.

Without it, a script plays the tasks whose goals it has a rule for. It sees the goal and the tools'
results only. That proves the loop, and is no model's success rate.
"""

import argparse
import json
import re
import sys
import threading
from contextlib import suppress

from fastapi import APIRouter

from benchmarks.sweep import RESULTS, source_hash, sweep
from benchmarks.web.episodes import episodes, tasks
from harness.rigs import served, twin_rig
from physiclaw import PhysiclawError, connect

SCRIPTED = (
    "click-button", "click-button-sequence", "click-checkboxes", "click-dialog-2", "click-link",
    "click-option", "click-tab", "click-test", "click-test-2", "choose-list", "enter-text",
    "login-user",
)  # fmt: skip
# The goal takes up the screen above this.
_BELOW_GOAL = 0.2


def play(phone, goal):
    """Do as a goal of one of the `SCRIPTED` tasks says."""

    def tap(words):
        rows = [e for e in phone.peek().listing.find_all(words) if e.bbox.y > _BELOW_GOAL]
        phone.tap(rows[0] if rows else words)

    def below(row):
        return [0.1, row.bbox.bottom + 0.015, 0.3, row.bbox.bottom + 0.035]

    quoted = re.findall(r'"([^"]+)"', goal)
    if goal.startswith("Enter the username"):
        for name, text in zip(("Password", "Username"), quoted[::-1], strict=True):
            phone.type_text(text, into=below(phone.peek().listing.find(name)))
        tap("Login")
    elif goal.startswith("Enter"):
        phone.type_text(quoted[0], into=[0.1, 0.225, 0.3, 0.245])
        tap("Submit")
    elif found := re.match(r"Select (.*) from the list", goal):
        phone.tap([0.1, 0.225, 0.3, 0.245])
        phone.tap(phone.peek().listing.find_all(found[1])[-1])
        tap("Submit")
    elif found := re.match(r"Select (.*) and click Submit", goal):
        for words in [*found[1].split(", "), "Submit"]:
            if words != "nothing":
                tap(words)
    else:
        for words in quoted or re.findall(r"ONE|TWO|Tab #\d", goal) or ["Click Me!"]:
            tap(words)


def case(number):
    task, seed, why = SCRIPTED[number % len(SCRIPTED)], number // len(SCRIPTED), ""
    with twin_rig(5 * seed) as wired, served(wired) as url, episodes(wired.twin) as games:
        try:
            play(connect(url), games.start(task, seed)["goal"])
        except PhysiclawError as error:
            why = error.reason[:120]
        except IndexError:
            why = "the listing lacks the row"
        return games.end() | {"why": why}


def report(rows, caller):
    for row in rows:
        verdict = "pass" if row["success"] else "FAIL" if row["done"] else "OPEN"
        print(f"{verdict} {row['task']}, seed {row['seed']}: {row['goal']} {row.get('why', '')}")
    print(f"Twin, {caller}: {sum(row['success'] for row in rows)} of {len(rows)} episodes")


def episode_routes(games, queue, seed, keep):
    """`keep` is given each episode that has ended."""
    routes, rows, running, lock = APIRouter(prefix="/episodes"), [], [], threading.Lock()

    @routes.post("/next")
    def start_next():
        with lock:
            if running:
                running.clear()
                rows.append(games.end())
                keep(rows[-1])
            if not queue:
                return {"task": None, "goal": "There are no more episodes.", "left": 0}
            running.append(games.start(queue.pop(0), seed))
            return running[0] | {"left": len(queue)}

    @routes.get("")
    def score():
        return {"succeeded": sum(row["success"] for row in rows), "episodes": rows}

    return routes, rows


def serve(words):
    parser = argparse.ArgumentParser(prog="miniwob serve", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="by default, all 130")
    parser.add_argument("--port", type=int, default=8048)
    parser.add_argument("--seed", type=int, default=0, help="of the episodes and of the rig")
    options, source = parser.parse_args(words), source_hash()
    if unknown := set(options.tasks) - set(tasks()):
        parser.error(f"there is no task {', '.join(sorted(unknown))}")
    RESULTS.mkdir(exist_ok=True)
    with (
        twin_rig(5 * options.seed) as wired,
        episodes(wired.twin) as games,
        (RESULTS / "miniwob-served.jsonl").open("a", buffering=1) as log,
    ):
        routes, rows = episode_routes(
            games,
            options.tasks or tasks(),
            options.seed,
            lambda row: print(json.dumps(row | {"source": source}), file=log),
        )
        with served(wired, port=options.port, routes=routes) as url, suppress(KeyboardInterrupt):
            print(f"Ready. Begin with: curl -X POST {url}/episodes/next", flush=True)
            threading.Event().wait()
    report(rows, "your caller")


if __name__ == "__main__":
    if sys.argv[1:2] == ["serve"]:
        serve(sys.argv[2:])
    else:
        report(sweep("miniwob", case, 3 * len(SCRIPTED), __doc__), "a script")
        print(f"It has no rule for the other {len(tasks()) - len(SCRIPTED)} tasks.")
