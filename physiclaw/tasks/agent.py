"""The model, settings and notifier that every task shares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from physiclaw.brain.knowledge import Knowledge
from physiclaw.brain.model import Conversation, Model
from physiclaw.brain.providers import choose, model_at
from physiclaw.control.protocol import Spec
from physiclaw.errors import PhysiclawError
from physiclaw.keychain import load_secrets
from physiclaw.settings import AgentSettings, Settings, load_settings, user_dir
from physiclaw.tasks.notify import Notifier


@dataclass(frozen=True)
class Agent:
    """All that a task needs besides a device and a contract."""

    model: Model
    settings: AgentSettings
    folder: Path
    notifier: Notifier
    secret_values: tuple[str, ...] = ()
    is_from_settings: bool = False

    @classmethod
    def of(cls, settings: Settings, *, needs_model: bool = True) -> Agent:
        """Raises, saying what to set, if no task could run. A flow needs no model."""

        def no_model(_system: str, _tools: Sequence[Spec]) -> Conversation:
            raise PhysiclawError("model", "this task has no model", "Run it as a goal.")

        model: Model = no_model
        own, secret_values = settings.agent, tuple(load_secrets().values())
        if needs_model:
            endpoint = choose(settings)
            Knowledge(user_dir())
            model, secret_values = model_at(endpoint), (endpoint.api_key, *secret_values)
            own = own.model_copy(update={"context_tokens": endpoint.context_tokens})
        notifier = Notifier(settings.notify.urls)
        return cls(model, own, user_dir(), notifier, secret_values, is_from_settings=True)

    def renewed(self, *, needs_model: bool) -> Agent:
        """As the settings are now."""
        return Agent.of(load_settings(), needs_model=needs_model) if self.is_from_settings else self
