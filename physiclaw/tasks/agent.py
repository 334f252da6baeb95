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
    def of(cls, settings: Settings, *, needs_model: bool = True) -> Agent:
        """Raises, saying what to set, if no task could run. A flow needs no model."""

        def on_demand(system: str, tools: Sequence[Spec]) -> Conversation:
            return model_at(choose(settings))(system, tools)

        model: Model = on_demand
        secret_values = tuple(load_secrets().values())
        if needs_model:
            endpoint = choose(settings)
            Knowledge(user_dir())
            model, secret_values = model_at(endpoint), (endpoint.api_key, *secret_values)
        return cls(model, settings.agent, user_dir(), Notifier(settings.notify.urls), secret_values)
