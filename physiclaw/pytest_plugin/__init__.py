"""The `phone` fixture, and flow files as tests. pytest-xdist spreads them, a worker to a rig."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from physiclaw.client import Client, Connection, server_url
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalError, PhysiclawError, escaped
from physiclaw.pytest_plugin.rigs import Rigs
from physiclaw.settings import load_settings
from physiclaw.yaml_files import plain, read_documents

_FREE = pytest.StashKey[list[str]]()
_RIGS, _FOLDER = pytest.StashKey[Rigs](), pytest.StashKey[str]()
_RISKY, _RIG_FAULT = pytest.StashKey[bool](), pytest.StashKey[bool]()
_INPUTS = pytest.StashKey[dict[str, dict[str, str]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("physiclaw").addoption
    add(
        "--rig", action="append", default=[], metavar="URL", help="A server. Give one for each rig."
    )
    add("--rig-inputs", metavar="FILE", help="YAML: for each rig's URL, its flows' inputs.")
    add("--rig-retries", type=int, default=0, metavar="N", help="Try a failed test again.")
    waiting = "Wait so long for a rig to be ready."
    add("--rig-wait", type=float, default=20, metavar="S", help=waiting)


def _rigs(config: pytest.Config) -> list[str]:
    return list(dict.fromkeys(url.rstrip("/") for url in config.option.rig))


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
    worker = getattr(config, "workerinput", {})
    if not (folder := worker.get("rig_folder")):
        config.add_cleanup((scratch := TemporaryDirectory(ignore_cleanup_errors=True)).cleanup)
        folder = scratch.name
    own = worker.get("rig") or [*_rigs(config), server_url()][0]
    config.stash[_FOLDER] = folder
    config.stash[_RIGS] = Rigs(own, _rigs(config), Path(folder), config.option.rig_wait)
    if not (file := config.option.rig_inputs):
        return
    try:
        table = plain(read_documents(config.invocation_params.dir / file)[0])
        config.stash[_INPUTS] = {
            url.rstrip("/").lower(): {name.lower(): value + "" for name, value in inputs.items()}
            for url, inputs in table.items()
        }
    except (PhysiclawError, IndexError, AttributeError, TypeError) as error:
        reason = f"{file} must hold `URL: {{input: value}}` lines: {error}"
        raise pytest.UsageError(reason) from None
    if lacking := [url for url in _rigs(config) if url.lower() not in config.stash[_INPUTS]]:
        raise pytest.UsageError(f"{file} has no line for {lacking[0]}; write {{}} for no inputs")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput["rig_folder"] = node.config.stash[_FOLDER]
    if free := node.config.stash[_FREE]:
        node.workerinput["rig"] = free.pop(0)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """A worker that crashed is replaced, and its rig goes to the new one."""
    if rig := node.workerinput.pop("rig", None):
        node.config.stash[_FREE].append(rig)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and call.excinfo and isinstance(error := call.excinfo.value, PhysiclawError):
        item.stash[_RIG_FAULT] = error.kind.flow_status == "fault"
        if report.when == "call" and error.kind.flow_status != "failed":
            report.when = "setup"  # pytest counts an error, not a failure, by this alone
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    """A test whose rig dies goes to another, and one that fails may be tried again."""
    uses_fixture = {"phone", "rig_inputs"} & {*getattr(item, "fixturenames", ())}
    if not (isinstance(item, FlowItem) or uses_fixture):
        return None
    rigs, retries, failure = item.config.stash[_RIGS], item.config.option.rig_retries, ""
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    while True:
        item.stash[_RISKY] = item.stash[_RIG_FAULT] = False
        with rigs.turn() as url:
            item.user_properties[:] = [("rig", url), *([("flaky", failure)] if failure else [])]
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
        failed = next((each for each in reports if each.failed), None)
        if not failed or item.stash[_RISKY]:
            break
        if item.stash[_RIG_FAULT]:
            if not rigs.has_died_and_another_lives():
                break
        elif retries and failed.when == "call":
            retries, failure = retries - 1, failed.longreprtext.strip()[-500:]
        else:
            break
    for report in reports:
        if failed:
            report.user_properties = [each for each in report.user_properties if each[0] != "flaky"]
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for report in terminalreporter.stats.get("passed", ()):
        if "flaky" in dict(report.user_properties):
            terminalreporter.write_line(f"FLAKY {report.nodeid} failed, then passed", yellow=True)


class _Phone(Client):
    """It notes a press that must not be made twice."""

    def __init__(self, item: pytest.Item) -> None:
        super().__init__(item.config.stash[_RIGS].require_ready())
        self._item = item

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Result:
        try:
            result = super().call(tool, arguments)
        except PhysiclawError as error:
            self._item.stash[_RISKY] |= error.risky or isinstance(error, ApprovalError)
            raise
        self._item.stash[_RISKY] |= result.risky
        return result


@pytest.fixture
def rig_inputs(pytestconfig: pytest.Config) -> dict[str, str]:
    """This rig's line of --rig-inputs."""
    return _inputs(pytestconfig)


def _inputs(config: pytest.Config) -> dict[str, str]:
    return config.stash[_INPUTS].get(config.stash[_RIGS].current.lower(), {})


@pytest.fixture
def phone(request: pytest.FixtureRequest) -> Iterator[Client]:
    """A client for this worker's rig, which is leased for the test."""
    client, leased = _Phone(request.node), ExitStack()
    leased.enter_context(client.lease())
    yield client
    with suppress(PhysiclawError):  # a server that has gone holds no lease
        leased.close()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> FlowFile | None:
    """Any `*.flow.yaml`; and other YAML with steps, if it is named or a rig is."""
    if not (found := re.search(r"(\.flow)?\.ya?ml$", file_path.name.lower())):
        return None
    from physiclaw.flows.suites import has_steps

    asked = parent.config.option.rig or parent.session.isinitpath(file_path)
    if found[1] or (asked and has_steps(file_path)):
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
        url = self.config.stash[_RIGS].require_ready()
        result = run_flow(flow, Connection(url).as_owner(), inputs, approved)
        self.stash[_RISKY], self.explanation = result.risky, result.explained()
        if result.error:
            raise result.error

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, PhysiclawError):
            return escaped(f"{excinfo.value.reason}\n{self.explanation or excinfo.value}")
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"flow: {self.name}"
