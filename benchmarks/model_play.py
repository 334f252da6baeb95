"""A real model plays MiniWoB++ or the twenty errands on the twin, in real time.

    python -m benchmarks.model_play miniwob|errands [--seed N] [--part 1/2] [TASK...]

With a key set, the brain of `physiclaw run` plays. With `--serve PORT`, any model can, given only
what `benchmarks/play.sh PORT help` prints. Approvals are off. The pages keep the score.
"""

import argparse
import json
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import PlainTextResponse

from benchmarks.kits import UNASKED
from benchmarks.sweep import RESULTS, source_hash
from benchmarks.web.chores import ERRANDS, chores
from benchmarks.web.chosen_tasks import chosen
from benchmarks.web.episodes import episodes
from harness.rigs import served, twin_rig
from physiclaw import PhysiclawError
from physiclaw.control.contract import Contract
from physiclaw.server.idling import idling
from physiclaw.settings import load_settings
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.notify import Notifier
from physiclaw.tasks.task import Task

MOST_STEPS = 40
_OWN = """
start {}: Gives the first task and the screen.
finish {"status": "succeeded" or "failed", "summary": "..."}: Ends the task, and gives the next.
If the task asks a question, the summary is your answer."""


class Play:
    """Each episode's row has the page's verdict, the model's claim and every call."""

    def __init__(self, gate, games, queue, seed, log):
        self._gate, self._games, self._queue, self._seed, self._log = gate, games, queue, seed, log
        self.rows, self._calls, self.goal, self.over = [], [], None, threading.Event()

    def start(self):
        self._calls, self.goal = [], None
        while self._queue and not self.goal:
            try:
                self.goal = self._games.start(task := self._queue.pop(0), self._seed)["goal"]
            except PhysiclawError as error:
                print(f"LEFT OUT {task}: {error.reason}", flush=True)
        if not self.goal:
            self.over.set()
        return self.goal

    def finish(self, status, summary):
        claim = {"claimed": status == "succeeded", "summary": summary, "calls": self._calls}
        self.rows.append(self._games.end(summary) | claim)
        print(json.dumps(self.rows[-1], ensure_ascii=False), file=self._log, flush=True)

    def described(self):
        """As an MCP client is told of the tools."""
        specs = self._gate.offered()
        lines = [f"{s.name}: {s.description} Takes {json.dumps(s.schema)}" for s in specs]
        return "\n".join(lines) + _OWN

    def call(self, tool, arguments):
        if tool == "help":
            return self.described()
        if tool == "finish" and self.goal:
            self.finish(arguments.get("status"), arguments.get("summary"))
        if tool == "finish" or not self.goal:
            self.start()
        if not self.goal:
            return "There are no more tasks."
        if tool in ("start", "finish"):
            return f"Task: {self.goal}\n{self._gate.call('peek', {}).text}"
        if len(self._calls) >= MOST_STEPS:
            return f"This task has had its {MOST_STEPS} steps. Call finish."
        try:
            text = self._gate.call(tool, arguments).text
        except PhysiclawError as error:
            text = error.with_listing
        self._calls.append([tool, arguments, text])
        return text


def by_any_model(play, wired, port):
    routes = APIRouter()

    @routes.post("/play/{tool}", response_class=PlainTextResponse)
    def call(tool: str, arguments: Annotated[dict, Body()]):
        return play.call(tool, arguments) + "\n"

    with served(wired, port=port, routes=routes):
        print(f"Ready. Begin with: benchmarks/play.sh {port} help", flush=True)
        play.over.wait()
        play.over.clear()
        play.over.wait(2)  # for the last answer to be sent


def by_the_brain(play, gate, agent):
    while goal := play.start():
        with tempfile.TemporaryDirectory() as folder:  # it remembers nothing of the last episode
            fresh = replace(agent, folder=Path(folder), notifier=Notifier(()))
            task = Task(fresh, gate, Contract(goal=goal, max_steps=MOST_STEPS), lambda _: None)
            task.wait_at_most(0)
            state = task.run()
        play.finish(state["status"], state["summary"])


def play_all(wired, games, queue, seed, path, player):
    """`player` is an agent, or the port to serve a model on. It goes on from what `path` holds."""
    path.parent.mkdir(exist_ok=True)
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    done = [row for row in map(json.loads, lines) if row["task"] in queue]
    queue = [task for task in queue if task not in {row["task"] for row in done}]
    with idling(wired.gate, wired.rig), path.open("a", encoding="utf-8") as log:
        play = Play(wired.gate, games, queue, seed, log)
        if isinstance(player, Agent):
            by_the_brain(play, wired.gate, player)
        else:
            by_any_model(play, wired, player)
    rows = done + play.rows
    for row in rows:
        if not row["success"]:
            print(f"{'FALSE CLAIM' if row['claimed'] else 'FAIL'} {row['task']}: {row['summary']}")
    false = sum(row["claimed"] and not row["success"] for row in rows)
    passed, calls = sum(row["success"] for row in rows), sum(len(row["calls"]) for row in rows)
    print(f"Twin: {passed} of {len(rows)}, {false} false claims and {calls} calls. See {path}")
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=("miniwob", "errands"))
    parser.add_argument("tasks", nargs="*", metavar="TASK")
    parser.add_argument("--seed", type=int, default=0, help="of the episodes and of the rig")
    parser.add_argument("--part", default="1/1", help="such as 2/3: every third, from the second")
    parser.add_argument("--serve", type=int, metavar="PORT")
    options = parser.parse_intermixed_args()
    is_miniwob, (part, parts) = options.suite == "miniwob", map(int, options.part.split("/"))
    queue = (options.tasks or (chosen() if is_miniwob else list(ERRANDS)))[part - 1 :: parts]
    try:
        agent = None if options.serve else Agent.of(load_settings())
    except PhysiclawError as error:
        sys.exit(str(error))
    path = RESULTS / f"play-{options.suite}-{options.seed}-{source_hash()}.jsonl"
    with (
        twin_rig(5 * options.seed, settings=UNASKED) as wired,
        (episodes if is_miniwob else chores)(wired.twin) as games,
    ):
        play_all(wired, games, queue, options.seed, path, agent or options.serve)


if __name__ == "__main__":
    main()
