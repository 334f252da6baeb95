"""The `phone` fixture, and flow files as tests. pytest-xdist spreads them, a worker to a rig."""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pytest
import yaml

from physiclaw.client import Client, Connection, server_url
from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings

_FREE = pytest.StashKey[list[str]]()
_INPUTS = pytest.StashKey[dict[str, dict[str, str]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("physiclaw").addoption
    add(
        "--rig", action="append", default=[], metavar="URL", help="A server. Give one for each rig."
    )
    add("--rig-inputs", metavar="FILE", help="YAML: for each rig's URL, its flows' inputs.")
    add(
        "--rig-wait",
        type=float,
        default=20,
        metavar="S",
        help="Wait so long for a rig to be ready.",
    )


def _rigs(config: pytest.Config) -> list[str]:
    return list(dict.fromkeys(url.rstrip("/") for url in config.option.rig))


def _rig(config: pytest.Config) -> str:
    return getattr(config, "workerinput", {}).get("rig") or [*_rigs(config), server_url()][0]


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    """Before xdist reads its own options."""
    count, option = len(_rigs(config)), config.option
    if count and not hasattr(config, "workerinput"):
        if count > 1 and not config.pluginmanager.hasplugin("xdist"):
            raise pytest.UsageError("Several rigs need pytest-xdist: pip install pytest-xdist")
        # Tests are handed out singly, so that a slow rig holds few of them up.
        option.numprocesses, option.maxschedchunk = count if count > 1 else 0, 1
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_FREE], config.stash[_INPUTS] = _rigs(config), {}
    if not (file := config.option.rig_inputs):
        return
    try:
        table = yaml.load((config.invocation_params.dir / file).read_bytes(), yaml.BaseLoader)
        config.stash[_INPUTS] = {
            url.rstrip("/").lower(): {name.lower(): value + "" for name, value in inputs.items()}
            for url, inputs in table.items()
        }
    except (OSError, yaml.YAMLError, AttributeError, TypeError) as error:
        reason = f"{file} must hold `URL: {{input: value}}` lines: {error}"
        raise pytest.UsageError(reason) from None
    if lacking := [url for url in _rigs(config) if url.lower() not in config.stash[_INPUTS]]:
        raise pytest.UsageError(f"{file} has no line for {lacking[0]}; write {{}} for no inputs")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if free := node.config.stash[_FREE]:
        node.workerinput["rig"] = free.pop(0)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """A worker that crashed is replaced, and its rig goes to the new one."""
    if rig := node.workerinput.pop("rig", None):
        node.config.stash[_FREE].append(rig)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    call: pytest.CallInfo[None],
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and call.excinfo and isinstance(error := call.excinfo.value, PhysiclawError):
        from physiclaw.flows.outcome import status_of

        if report.when == "call" and status_of(error) != "failed":
            report.when = "setup"  # pytest counts an error, not a failure, by this alone
    return report


def _ready_rig(item: pytest.Item) -> str:
    url, deadline = _rig(item.config), time.monotonic() + item.config.option.rig_wait
    item.user_properties.append(("rig", url))
    while True:
        try:
            if (status := Client(url).status())["ready"]:
                return url
            busy = {
                "phase": "busy",
                "reason": f"{url} is starting",
                "recovery": "Raise --rig-wait.",
            }
            raise PhysiclawError(**(status["problem"] or busy))
        except PhysiclawError as error:
            if time.monotonic() >= deadline:
                raise error from None
        time.sleep(0.5)


@pytest.fixture
def rig_inputs(pytestconfig: pytest.Config) -> dict[str, str]:
    """This rig's line of --rig-inputs."""
    return _inputs(pytestconfig)


def _inputs(config: pytest.Config) -> dict[str, str]:
    return config.stash[_INPUTS].get(_rig(config).lower(), {})


@pytest.fixture
def phone(request: pytest.FixtureRequest) -> Iterator[Client]:
    """A client for this worker's rig, which is leased for the test."""
    client, leased = Client(_ready_rig(request.node)), ExitStack()
    leased.enter_context(client.lease())
    yield client
    with suppress(PhysiclawError):  # a server that has gone holds no lease
        leased.close()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> FlowFile | None:
    """Any `*.flow.yaml`; and other YAML with steps, if it is named or a rig is."""
    if not (found := re.search(r"(\.flow)?\.ya?ml$", file_path.name.lower())):
        return None
    asked = parent.config.option.rig or parent.session.isinitpath(file_path)
    if found[1] or (asked and re.search(rb"(?im)^\W{0,3}(?<![ \t])steps:", file_path.read_bytes())):
        return FlowFile.from_parent(parent, path=file_path)
    return None


class FlowFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield FlowItem.from_parent(self, name=self.path.name.split(".")[0])


class FlowItem(pytest.Item):
    explanation = ""

    def runtest(self) -> None:
        from physiclaw.flows.reading import load
        from physiclaw.flows.running import run_flow

        flow, approved = load(self.path), load_settings().flows.approved
        inputs = {name: v for name, v in _inputs(self.config).items() if name in flow.inputs}
        outcome = run_flow(flow, Connection(_ready_rig(self)).as_owner(), inputs, approved)
        if outcome.error:
            self.explanation = outcome.explained()
            raise outcome.error

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, PhysiclawError):
            return f"{excinfo.value.reason}\n{self.explanation or excinfo.value}"
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"flow: {self.name}"
