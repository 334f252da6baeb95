"""An owner, their phone and a watch on it, for the tests and for `week`."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from harness.scripted import Scripted, call, finish
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.contract import Contract
from physiclaw.settings import AgentSettings, Settings, WatchSettings, user_dir
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.errands import WatchContext
from physiclaw.tasks.notify import Notifier
from physiclaw.tasks.watch import Watcher

APPS = ("Messages", "WeChat", "WhatsApp")
LONDON = ZoneInfo("Europe/London")
BUY_TEA = (
    call("open_app", name="Shop"), call("wait_for", label="Pay"), call("tap", label="Add"),
    call("tap", label="Pay"), call("type_text", secret="pin"), finish("Paid for the green tea."),
)  # fmt: skip


class Household:
    """`on_message` is called with each message that reaches the owner, a few seconds later."""

    def __init__(self, gate, ios, home, model=None, app="Messages", owner="Mum", **watch):
        self.gate, self.ios, self.home, self.model = gate, ios, home, model or Scripted()
        self.settings = Settings(watch=WatchSettings(owner=owner, app=app, **watch))
        self.start = datetime(2027, 3, 24, 7, 0, tzinfo=LONDON).astimezone(UTC)
        self.events, self.on_message, self._heard = [], lambda text: None, 0
        ios.use_chat_app(app)
        ios.switches["Shop visited"] = True
        ios.after(3, self._read_phone)
        self.restart()

    def restart(self, tools=None):
        agent = Agent(self.model, AgentSettings(wait_s=0), self.home, Notifier(()))
        context = WatchContext(
            agent, tools or self.gate, phone_platform(), self.settings,
            "twin", self.home, [self.gate.state.folder],
            self.now, self.events.append,
        )  # fmt: skip
        self.watcher = Watcher(context, Contract(goal="See to it", secrets=["pin"]), self.home)

    def now(self):
        return (self.start + timedelta(seconds=self.ios.now)).astimezone(LONDON)

    def skip(self, **time):
        """The calendar moves on, and the phone's own timers are spared the wait."""
        self.start += timedelta(**time)

    def _read_phone(self):
        for text in self.sent[self._heard :]:
            self._heard += 1
            self.on_message(text)
        self.ios.after(3, self._read_phone)

    @property
    def sent(self):
        return [re.sub(r"^#\d+ ", "", text) for text in self.ios.messages["Mum"]]

    def write(self, *message, sender="Mum"):
        self.ios.receive(sender, *message)

    def reply_to(self, words, *message):
        self.on_message = lambda text: words in text and self.write(*message)

    def ask(self, text):
        """Send an errand, let the watch see to it, and return the last reply."""
        self.write(text)
        self.gate.clock.sleep(1)
        self.watcher.look()
        return "".join(self.sent[-1:])


every_app = pytest.mark.parametrize("name", APPS)


def household(gate, *steps, **settings):
    house = Household(gate, gate.ios, user_dir(), Scripted(*steps), **settings)
    house.watcher.look()
    return house


def goals(house):
    return [event["contract"]["goal"] for event in house.events if event["event"] == "start"]
