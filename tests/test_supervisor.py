import pytest

from physiclaw.errors import PhysiclawError, StoppedError
from physiclaw.events import Events
from physiclaw.sim.clock import TwinClock
from physiclaw.supervisor import NeedsPersonError, Supervisor

GONE = PhysiclawError("camera", "it is gone", "Plug it in.")


class Device:
    def __init__(self):
        self.clock, self.starts, self.failure = TwinClock(), [], None
        self.supervisor = Supervisor("camera", self.start, self.close, self.clock, Events())
        self.supervisor.start()

    def close(self):
        self.starts.append("closed")

    def start(self, attended):
        self.starts.append(round(self.clock.now()))
        if self.failure:
            raise self.failure


def test_five_restarts_with_backoff_then_a_retry_by_hand():
    device = Device()
    device.failure = GONE
    device.supervisor.crashed(GONE)
    device.clock.sleep(300)
    assert device.starts == [0, 1, 4, 12, 34, 94]
    with pytest.raises(PhysiclawError, match=r"Plug it in\. Then run `physiclaw retry`"):
        device.supervisor.require()
    device.failure = None
    device.supervisor.start(attended=True)
    assert device.supervisor.state == "running"


@pytest.mark.parametrize(("apart_s", "state"), [(25, "failed"), (35, "running")])
def test_three_crashes_in_a_minute_end_the_restarts(apart_s, state):
    device = Device()
    for _ in range(3):
        device.supervisor.crashed(GONE)
        device.clock.sleep(apart_s)
    assert device.supervisor.state == state


def test_no_restart_where_a_person_is_needed_or_after_shutdown():
    asking, closed = Device(), Device()
    asking.failure = NeedsPersonError("arm", "not at park", "Look.")
    for device in (asking, closed):
        device.supervisor.crashed(GONE)
    closed.supervisor.stop()
    for device in (asking, closed):
        device.clock.sleep(100)
    assert (asking.starts, asking.supervisor.state) == ([0, 1], "failed")
    assert (closed.starts, closed.supervisor.state) == ([0], "stopped")


@pytest.mark.parametrize("failure", [None, GONE])
def test_a_stop_during_a_restart_stands(failure):
    device = Device()
    device.supervisor._start = lambda _: (device.clock.sleep(5), device.start(False))
    device.failure = failure
    device.supervisor.crashed(GONE)
    device.clock.sleep(3)
    device.supervisor.stop()
    device.clock.sleep(100)
    assert device.supervisor.status() == {"state": "stopped", "error": None}
    assert device.starts == ([0, 6] if failure else [0, 6, "closed"])


def test_a_restart_waits_out_the_emergency_stop():
    device = Device()
    device.failure = StoppedError("the emergency stop is on", "Clear it.")
    device.supervisor.crashed(GONE)
    device.clock.sleep(300)
    device.failure = None
    device.clock.sleep(2)
    assert device.supervisor.state == "running"
