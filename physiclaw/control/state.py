"""What outlasts a call."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from physiclaw.clock import Clock
from physiclaw.control.self_changes import SelfChanges
from physiclaw.control.stillness import Stillness
from physiclaw.control.views import Views
from physiclaw.errors import BusyError
from physiclaw.journal.log import Journal
from physiclaw.listing import Listing
from physiclaw.platforms.platform import Platform
from physiclaw.policy.approvals import Approvals
from physiclaw.policy.redactor import ScreenRedactor
from physiclaw.settings import PolicySettings


@dataclass
class GateState:
    platform: Platform
    clock: Clock
    folder: Path
    policy: PolicySettings
    secrets: Mapping[str, str]
    paused: bool = False
    held_back: tuple[str, Listing] | None = None
    """A step whose last press waits for approval, and the screen that the rest of it left."""
    has_acted_since_picture: bool = False
    self_changes: SelfChanges = field(default_factory=SelfChanges)
    stillness: Stillness = field(default_factory=Stillness)

    def __post_init__(self) -> None:
        self.redact = ScreenRedactor(self.secrets.values(), self.platform)
        self.journal = Journal(self.folder)
        self.approvals, self.views = Approvals(self.clock, self.redact), Views(self.journal)

    def acted(self) -> None:
        self.self_changes.latest = self.self_changes.unanswered = None
        self.stillness.acted()
        self.has_acted_since_picture = True

    def require_not_paused(self) -> None:
        if self.paused:
            raise BusyError("the rig is paused for a person", "Peek, or call resume.")
