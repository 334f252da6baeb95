from physiclaw.control.contract import Contract
from physiclaw.flows.advance import AdvanceApprovals
from physiclaw.flows.reading import load
from physiclaw.settings import AgentSettings, user_dir
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.notify import Notifier
from physiclaw.tasks.task import Task


def agent_for(model, wait_s=0, urls=()):
    return Agent(model, AgentSettings(wait_s=wait_s), user_dir(), Notifier(urls), ("hunter2",))


def task_for(model, tools, /, listener=lambda _: None, **terms):
    return Task(agent_for(model), tools, Contract(goal="Do it", **terms), listener)


def flow_of(folder, text, name="a.flow.yaml"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load(folder / name)


def pin(flow, step, limit=""):
    """The step's approval in advance, with the flow's own inputs."""
    return AdvanceApprovals(flow, (), flow.inputs).entry(step, limit)
