"""The model, settings and notifier that every task shares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from physiclaw.brain.knowledge import Knowledge
from physiclaw.brain.model import Conversation, Model
from physiclaw.brain.providers import choose, model_at
from physiclaw.control.protocol import Spec
from physiclaw.keychain import load_secrets
from physiclaw.settings import AgentSettings, Settings, user_dir
from physiclaw.tasks.notify import Notifier


@dataclass(frozen=True)
class Agent:
    """All that a task needs besides a device and a contract."""

    model: Model
    settings: AgentSettings
    folder: Path
    notifier: Notifier
    secret_values: tuple[str, ...] = ()

    @classmethod
    def with_model_on_demand(cls, settings: Settings) -> Agent:
        """For work that may need none, such as a flow."""

        def model(system: str, tools: Sequence[Spec]) -> Conversation:
            return model_at(choose(settings))(system, tools)

        secret_values = tuple(load_secrets().values())
        return cls(model, settings.agent, user_dir(), Notifier(settings.notify.urls), secret_values)

    @classmethod
    def of(cls, settings: Settings) -> Agent:
        """Raises, saying what to set, if no task could run."""
        endpoint, notifier = choose(settings), Notifier(settings.notify.urls)
        Knowledge(user_dir())
        secret_values = (endpoint.api_key, *load_secrets().values())
        return cls(model_at(endpoint), settings.agent, user_dir(), notifier, secret_values)
