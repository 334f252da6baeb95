"""The owner's thread: open it, read what is new, and write in it. No model takes part."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from unicodedata import east_asian_width

from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError, ShortcutError, TargetError
from physiclaw.flows.steps import MIDDLE
from physiclaw.listing import Diff, Listing, quote
from physiclaw.platforms.chats import apps
from physiclaw.platforms.chats.bubbles import Message, read_thread
from physiclaw.platforms.platform import PhonePlatform
from physiclaw.policy.redactor import HIDDEN
from physiclaw.settings import WatchSettings
from physiclaw.tasks import chat
from physiclaw.tasks.watch_state import WatchState
from physiclaw.vision.pictures import decode

_MOST_SWIPES, _KEPT = 15, 20
# A longer message would not show whole above the keyboard. A Chinese character counts double.
_LONGEST, _MOST_PARTS = 200, 6
_BANNER_S = 6
_LOST = "I lost my place in this thread. Please send again what I have not answered."
# Of the screen, for a thread of pictures, which has no words to follow.
_LEAST_MOVED = 0.05


class OwnersThread:
    """`call` and `exchange` are for use within `visit`."""

    def __init__(
        self,
        tools: Tools,
        platform: PhonePlatform,
        settings: WatchSettings,
        state: WatchState,
        redact: Callable[[str], str],
    ) -> None:
        self._tools, self.state, self._redact = tools, state, redact
        self.owner, self.app = settings.owner, platform.chat_app(settings.app, settings.margin)
        self._lease = ""
        self.is_open = False
        """Whether we opened it, and no task has had the phone since."""

    def shows_in(self, screen: Listing) -> bool:
        return bool(apps.title(screen, self.owner, self.app))

    @contextmanager
    def visit(self, task_lease: str = "") -> Iterator[None]:
        self._lease = self._tools.take_chat_lease(task_lease)
        try:
            yield
        finally:
            with suppress(PhysiclawError):  # a server that has gone holds no lease
                self._tools.end_lease(self._lease)

    def leave(self) -> None:
        """So that neither a model nor the journal sees it, and a message shows as a banner."""
        if self.is_open:
            with self.visit():
                self.call("home_screen")
            self.is_open = False

    def call(self, tool: str, **arguments: Any) -> Result:
        return self._tools.call(tool, arguments, lease=self._lease)

    def say(self, text: str, ending: str = "") -> int:
        """Put it in the outbox, and return the number of its last part. The caller saves."""
        text = " ".join(self._redact(text).split())
        width = _LONGEST * len(text) // (len(text) + sum(east_asian_width(c) in "WF" for c in text))
        *parts, last = textwrap.wrap(text, width, max_lines=_MOST_PARTS, placeholder=" …")
        for part in (*parts, f"{last} {ending}".strip()):
            self.state.number += 1
            self.state.outbox.append(f"#{self.state.number} {part}")
        return self.state.number

    def take_from_outbox(self, number: int | None) -> bool:
        """Whether the message of that number was there."""
        before = self.state.outbox
        self.state.outbox = [text for text in before if not text.startswith(f"#{number} ")]
        return self.state.outbox != before

    def exchange(self, keep: Callable[[Message], bool | None] = lambda _: True) -> None:
        """Read what is new into the inbox, and send what waits.

        `keep` sees each new message, ours too, before it is stored. It says whether the message
        is for the inbox. None is for a secret, whose words are stored nowhere.
        """
        self._open()
        self._take_news(keep)
        while self.state.outbox:
            text = self.state.outbox[0]
            self._send(text)
            self._take_news(keep)
            if text in self.state.outbox:
                self.state.outbox.remove(text)  # it may have gone, and must not go twice
                self.state.save()
                reason = f"this did not show in the thread after it was sent: {quote(text)}"
                raise PhysiclawError("watch", reason, "Look at the phone.")

    def _take_news(self, keep: Callable[[Message], bool | None]) -> None:
        state = self.state
        thread, start = self._read()
        if state.owner != self.owner:  # what it held before it was first watched is history
            state.inbox, state.outbox = [], [] if state.owner else state.outbox
            state.number = max([state.number, *filter(None, map(chat.number_of, thread))])
            start = self._begin_at(thread, len(thread))
        elif start is None:
            start = self._find_new_place(thread)
        for message in thread[start:]:
            is_errand = keep(message)
            text = HIDDEN if is_errand is None else self._redact(message.text)
            state.thread.append(replace(message, text=text, quote=""))
            if message.incoming:
                state.yes_is_ambiguous = False
                state.inbox += [message] if is_errand else []
            else:
                state.yes_is_ambiguous |= not self.take_from_outbox(chat.number_of(message))
        state.owner, state.thread = self.owner, state.thread[-_KEPT:]
        state.save()

    def _begin_at(self, thread: list[Message], start: int) -> int:
        self.state.thread = [replace(m, text=self._redact(m.text)) for m in thread[:start]]
        return start

    def _find_new_place(self, thread: list[Message]) -> int:
        """What shows may be an old page, after which come errands that are done.

        Only a message that we have just sent is sure to come after all of those.
        """
        outbox = self.state.outbox
        if not any(text.endswith(_LOST) for text in outbox):
            self.say(_LOST)
        for start, message in enumerate(thread):
            if any(text.startswith(f"#{chat.number_of(message)} ") for text in outbox):
                return self._begin_at(thread, start)
        return len(thread)

    def _read(self) -> tuple[list[Message], int | None]:
        """The thread from a known message to its end, and where the news begins."""
        known, (newest, may_go_on) = self.state.thread, self._page()
        for _ in range(_MOST_SWIPES):
            if not (may_go_on and self._swipe("up")):
                break
            before, (newest, may_go_on) = newest, self._page()
            may_go_on &= newest != before
        if self.state.owner != self.owner:
            return newest, None
        thread, page, swipes, unmoved = newest, newest, 0, 0
        while not (found := chat.continuation(known, thread)) or not found[1]:
            if swipes == _MOST_SWIPES or not self._swipe("down"):
                break
            swipes, before, (page, is_cut) = swipes + 1, page, self._page()
            unmoved = unmoved + 1 if page == before else 0
            if unmoved > 1:  # once may be a long message that is still cut off
                break
            older = page[: len(page) - is_cut]
            joint = chat.continuation(older, thread)
            thread = older + thread[joint[0] if joint else 0 :]
        for _ in range(swipes + 1 if swipes else 0):
            if not self._swipe("up"):
                break
        return thread, found[0] if found else None if known else 0

    def _page(self) -> tuple[list[Message], bool]:
        """From a screenshot, in which AssistiveTouch hides no word."""
        for is_last in (False, True):
            try:
                shot = self.call("screenshot", image=True)
            except ShortcutError:
                if is_last:
                    raise
                continue  # a message that comes just then makes it differ from the camera's
            if self.shows_in(shot.listing):
                picture = decode(shot.image or b"", "the screenshot")
                return read_thread(shot.listing, picture, self.app)
            self._tools.clock.sleep(_BANNER_S)
        raise self._other_thread()

    def _swipe(self, direction: str) -> bool:
        """Whether the messages moved. A Shortcut's banner, or the caret, may change meanwhile."""
        diff = self.call("swipe", **MIDDLE, direction=direction, speed="slow").diff or Diff()
        came = (e for e in diff.appeared if len(e.label) > 1 and e.bbox.y > self.app.header + 0.05)
        repainted = sum(box.area for box in diff.repainted if box.y > self.app.header)
        return bool(diff.scrolled or diff.moved or any(came) or repainted > _LEAST_MOVED)

    def _send(self, text: str) -> None:
        if not (screen := self._look_past_banner(self.call("peek").listing)):
            raise self._other_thread()
        field = {} if self.app.keyboard(screen) else {"into": {"bbox": list(self.app.field)}}
        typed = self.call("type_text", text=text, clear=True, method="paste", **field).listing
        if not (screen := self._look_past_banner(typed)):
            raise self._other_thread()
        if self.app.sends_by == "return":
            self.call("type_text", submit=True)
        elif self.app.sends_by == "button" and (button := apps.send_button(screen, self.app)):
            self.call("tap", id=button.id)
        else:
            self.call("tap", icon="send")

    def _look_past_banner(self, screen: Listing) -> Listing | None:
        """The thread, if it shows. Somebody else's message can cover its title for a while."""
        if not self.shows_in(screen):
            self._tools.clock.sleep(_BANNER_S)
            screen = self.call("peek").listing
        return screen if self.shows_in(screen) else None

    def _open(self) -> None:
        if self.is_open and self._look_past_banner(self.call("peek").listing):
            return
        self.is_open = False
        self.call("unlock_phone")
        screen = self.call("open_app", name=self.app.name).listing
        for _ in range(4):
            if self.shows_in(screen):
                self.is_open = True
                return
            rows = apps.threads_named(screen, self.owner)
            if len(rows) > 1:
                reason = f"{len(rows)} threads are named {quote(self.owner)}, so none was opened"
                raise PhysiclawError("watch", reason, "Give the owner a name that nobody else has.")
            # In another thread the name may be a message, and a tap on that changes nothing.
            if rows and (opened := self.call("tap", id=rows[0].id)).changed:
                screen = opened.listing
            elif (back := self.call("go_back")).changed:
                screen = back.listing
            else:
                screen = self._scroll_to_owner()
        raise self._other_thread()

    def _scroll_to_owner(self) -> Listing:
        for direction in ("up", "down"):
            with suppress(TargetError):
                return self.call("scroll_to", label=self.owner, direction=direction).listing
        return self.call("peek").listing

    def _other_thread(self) -> PhysiclawError:
        self.is_open = False
        reason = f"{self.app.name} does not show a thread titled {quote(self.owner)}"
        return PhysiclawError("watch", reason, "Set `watch.owner` to the thread's exact title.")
