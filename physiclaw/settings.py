"""The user's settings: `settings.toml`, overridden by `PHYSICLAW_<SECTION>__<KEY>` variables."""

from __future__ import annotations

import difflib
import os
import re
import secrets
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.files.home import user_dir as user_dir

_MOST_BYTES = 200_000
_ODD_CHARACTER = re.compile("[\xa0\u2000-\u200b\u202f\u3000“”‘’＝]")
MOST_WAIT_S = 4200
"""For an owner who is asked in their thread, with the time to write and to read."""


def models_dir() -> Path:
    default = platformdirs.user_cache_path("physiclaw", appauthor=False) / "models"
    return Path(os.environ.get("PHYSICLAW_MODELS") or default).expanduser()


def token(name: str) -> str:
    """The token in PHYSICLAW_DIR/`name`, which is made on first use."""
    path = user_dir() / name
    if not path.is_file() or not path.read_bytes().strip():
        write_atomically(path, secrets.token_hex(16).encode() + b"\n", private=True)
    return path.read_text("utf-8-sig").strip()


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


def _split(value: object) -> object:
    """A list may be written as one text. An empty entry is none."""
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        return value
    return [each for each in entries if not isinstance(each, str) or each.strip()]


def _split_words(value: object) -> object:
    """With any of the commas that a Chinese keyboard makes, even inside an entry."""
    entries = _split(value)
    if isinstance(entries, list) and all(isinstance(each, str) for each in entries):
        return _split(re.sub("[，、；;\n]", ",", ",".join(entries)))
    return entries


class ArmSettings(_Section):
    port: str = ""
    harmless_settings: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()


class CameraSettings(_Section):
    name: str = ""


class BridgeSettings(_Section):
    address: str = ""


_ANY_CASE = BeforeValidator(lambda word: str(word).strip().lower())
_Code = Annotated[str, _ANY_CASE]


class VisionSettings(_Section):
    providers: Annotated[tuple[str, ...], BeforeValidator(_split), Field(min_length=1)] = (
        "CPUExecutionProvider",
    )
    languages: Annotated[tuple[_Code, ...], BeforeValidator(_split_words)] | None = None
    """By default, all that are installed."""


PlatformName = Literal["ios", "android"]


class PhoneSettings(_Section):
    platform: Annotated[PlatformName, _ANY_CASE] = "ios"


class PolicySettings(_Section):
    approve: Annotated[Literal["low", "medium", "high", "never"], _ANY_CASE] = "high"
    words: Annotated[tuple[str, ...], BeforeValidator(_split_words)] = ()
    elicitation: bool = False


class ToolSettings(_Section):
    images: bool = False


class JournalSettings(_Section):
    pictures: int = Field(default=400, ge=0)


Provider = Literal[
    "anthropic", "openai", "gemini", "qwen", "deepseek", "moonshot", "openrouter", "ollama",
    "llamacpp",
]  # fmt: skip
Effort = Literal["", "none", "minimal", "low", "medium", "high", "xhigh", "max"]


class ModelSettings(_Section):
    """What is left unset falls back: from `[agent]` to `[model]`, and then to what is built in."""

    provider: Annotated[Provider, _ANY_CASE] | None = None
    model: str = ""
    api_key: str = Field(default="", repr=False)
    base_url: str = ""
    enabled: bool | None = None
    effort: Annotated[Effort, _ANY_CASE] | None = None
    """How hard the model thinks. By default, as its provider has it."""


class AgentSettings(ModelSettings):
    images: bool = False
    context_tokens: int = Field(default=60_000, ge=4000)
    timeout_s: float = Field(default=180, gt=0)
    wait_s: float = Field(default=280, ge=0)


class WatchSettings(_Section):
    interval_ms: int = Field(default=1000, ge=50)
    change_threshold: float = Field(default=0.02, gt=0, le=1)
    daily_tokens: int = Field(default=3_000_000, ge=0)
    instruction: str = ""
    owner: str = ""
    app: str = "Messages"
    margin: float = Field(default=0.15, gt=0, lt=0.5)
    wait_s: float = Field(default=900, ge=0, le=MOST_WAIT_S - 600)
    replay: bool = True


class JobSettings(_Section):
    timezone: str = ""
    late_minutes: float = Field(default=120, ge=1)


class NotifySettings(_Section):
    urls: Annotated[tuple[str, ...], BeforeValidator(_split)] = Field(default=(), repr=False)


class FlowSettings(_Section):
    approved: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()


class DesktopSettings(_Section):
    monitor: int = Field(default=1, ge=1)
    python: str = ""
    shell: bool = False


class BrowserSettings(_Section):
    remote_pages_without_sandbox: bool = False


class Settings(_Section):
    arm: ArmSettings = ArmSettings()
    camera: CameraSettings = CameraSettings()
    phone: PhoneSettings = PhoneSettings()
    bridge: BridgeSettings = BridgeSettings()
    vision: VisionSettings = VisionSettings()
    policy: PolicySettings = PolicySettings()
    tools: ToolSettings = ToolSettings()
    journal: JournalSettings = JournalSettings()
    model: ModelSettings = ModelSettings()
    agent: AgentSettings = AgentSettings()
    watch: WatchSettings = WatchSettings()
    jobs: JobSettings = JobSettings()
    notify: NotifySettings = NotifySettings()
    flows: FlowSettings = FlowSettings()
    desktop: DesktopSettings = DesktopSettings()
    browser: BrowserSettings = BrowserSettings()


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    if len({key.lower() for key in table}) < len(table):
        raise ValueError(f"two of {', '.join(table)} differ only in letter case")
    return {k.lower(): _lower_keys(v) if isinstance(v, dict) else v for k, v in table.items()}


def _read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"the file is over {_MOST_BYTES // 1000} kB")
    text = path.read_text("utf-8-sig")
    try:
        return _lower_keys(tomllib.loads(text))
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        line = int([*re.findall(r"at line (\d+)", str(error)), 1][0])
        if odd := _ODD_CHARACTER.search(text.split("\n")[line - 1]):
            name = unicodedata.name(odd[0]).lower()
            raise ValueError(
                f"{error}: that line has a {name}, where TOML needs a plain one"
            ) from None
        raise


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"`{key}`: {problem['msg']}"
    defaults = Settings().model_dump()
    known = [*defaults, *(f"{name}.{key}" for name, section in defaults.items() for key in section)]
    # A key under the wrong heading, or under none, is nearest to itself under the right one.
    known = [name for name in known if name.endswith(f".{problem['loc'][-1]}")] or known
    return f"there is no `{key}`; the nearest is `{difflib.get_close_matches(key, known, 1, 0)[0]}`"


class _Environment(BaseSettings, Settings):
    """How the variables are named. `Settings()` itself reads nothing."""

    model_config = SettingsConfigDict(
        env_prefix="PHYSICLAW_", env_nested_delimiter="__", enable_decoding=False
    )


def _variables() -> dict[str, str]:
    """The environment's variables of the form PHYSICLAW_<SECTION>__<KEY>, by "section.key"."""
    found = (re.fullmatch(r"PHYSICLAW_(?!SECRET_)(\w+?)__(\w+)", name) for name in os.environ)
    return {f"{each[1]}.{each[2]}".lower(): each[0] for each in found if each}


def load_with_sources() -> tuple[Settings, dict[str, str]]:
    """Also where each "section.key" that is not at its default was set."""
    path, variables = user_dir() / "settings.toml", _variables()
    try:
        table = _read_toml(path) if path.exists() else {}
        if str(table.pop("version", 1)) != "1":
            raise ValueError("this release reads only `version = 1`")
        sections = {name: keys for name, keys in table.items() if isinstance(keys, dict)}
        sources = {f"{name}.{key}": path.name for name, keys in sections.items() for key in keys}
        given = EnvSettingsSource(_Environment)()
        # The library passes over a misspelt section. As an empty table, it is refused below.
        for name in {key.partition(".")[0] for key in variables}:
            if isinstance(table.setdefault(name, {}), dict) and isinstance(given.get(name), dict):
                table[name] |= given[name]
        return Settings.model_validate(table), sources | variables
    except (OSError, ValueError) as error:
        raise PhysiclawError(
            "settings",
            _explain(error) if isinstance(error, ValidationError) else str(error),
            f"Correct {path} (TOML, saved as UTF-8) or the PHYSICLAW_ variable that sets it.",
        ) from error


def load_settings() -> Settings:
    return load_with_sources()[0]
