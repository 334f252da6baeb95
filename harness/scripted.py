"""A stand-in for a model. It proves the loop, and never a success rate."""

import json
import re

from physiclaw.brain.model import ModelCall, Reply

_ROW = re.compile(r'^(\d+) \[\w+\] (".*") \[([\d.,]+)\] [\d.]+$', re.MULTILINE)


def labels(text):
    return [json.loads(label) for _, label, _ in _ROW.findall(text)]


def call(tool, **arguments):
    return tool, arguments


def finish(summary="Done.", status="succeeded", **more):
    return call("finish", status=status, summary=summary, **more)


def flip(label):
    """A step that reads from the listing which switch stands beside `label`."""

    def step(text):
        return call("tap", id=int(re.search(rf'switch (\d+) is \w+, beside "{label}"', text)[1]))

    return step


class Scripted:
    """Each step is a call, a `Reply`, or a function from the latest text to one of those.

    The reviewer's part is played by `judge`, a function from the evidence to true or false.
    """

    def __init__(self, *steps, judge=lambda _: True):
        self.steps, self.judge = list(steps), judge
        self.heard, self.evidence, self.conversations = [], [], []

    def __call__(self, system, tools):
        if [tool.name for tool in tools] == ["verdict"]:
            return _Reviewer(self)
        self.conversations.append((system, tools))
        return self

    def close(self):
        pass

    def send(self, answers, _most_tokens):
        self.heard += answers
        step = self.steps.pop(0)
        try:
            while callable(step):
                step = step(answers[0].text)
        except (TypeError, ValueError):  # the listing lacks the row that the step reads
            step = finish("The script lost its way.", "failed")
        return (
            step
            if isinstance(step, Reply)
            else Reply("complete", "", [ModelCall("c", *step)], 1000)
        )


class _Reviewer:
    def __init__(self, script):
        self._script, self.close = script, script.close

    def send(self, answers, _most_tokens):
        self._script.evidence.append(evidence := answers[0].text)
        verdict = {"met": bool(self._script.judge(evidence)), "reason": "as scripted"}
        return Reply("complete", "", [ModelCall("v", "verdict", verdict)], 500)
