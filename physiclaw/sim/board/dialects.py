"""Where the three firmwares differ."""

from __future__ import annotations

from dataclasses import dataclass

_COMMON = {
    "10": "1", "13": "0", "20": "0", "21": "0", "22": "0", "30": "1000", "32": "0",
    "100": "80.000", "101": "80.000", "110": "10000.000", "111": "10000.000",
    "120": "1000.000", "121": "1000.000", "130": "200.000", "131": "200.000",
}  # fmt: skip


@dataclass(frozen=True)
class Dialect:
    name: str
    banner: str
    about: tuple[str, ...]
    settings: dict[str, str]
    buffer_bytes: int
    longest_line: int
    dwell_step_s: float
    """Dwells are rounded up to a multiple of this."""
    queued_s: float
    """Steps already handed to the motors, which a hold cannot take back."""
    alarm_reset_s: float
    errors: dict[str, int]
    """The numbers of the errors on which the firmwares disagree."""


FLUIDNC = Dialect(
    "FluidNC",
    "Grbl 4.0 [FluidNC v4.0.3 (esp32-noradio) '$' for help]",
    ("[VER:4.0 FluidNC v4.0.3 (esp32-noradio) :]", "[OPT:PHS]"),
    _COMMON,
    buffer_bytes=256,
    longest_line=127,
    dwell_step_s=0.001,
    queued_s=0.11,
    alarm_reset_s=0.53,
    errors={"m": 20, "e": 36, "two_motions": 21, "long": 14, "dollar": 3},
)
GRBL = Dialect(
    "Grbl",
    "Grbl 1.1h ['$' for help]",
    ("[VER:1.1h.20190825:]", "[OPT:VC,15,128]"),
    _COMMON | {"1": "25", "31": "0"},
    buffer_bytes=128,
    longest_line=79,
    dwell_step_s=0.05,
    queued_s=0.045,
    alarm_reset_s=0.55,
    errors={"m": 23, "e": 20, "two_motions": 24, "long": 11, "dollar": 2},
)
GRBLHAL = Dialect(
    "grblHAL",
    "GrblHAL 1.1f ['$' or '$HELP' for help]",
    ("[VER:1.1f.20260817:]", "[OPT:VNMCL+,100,1024,3,0]", "[FIRMWARE:grblHAL]"),
    _COMMON
    | {"1": "25", "10": "511", "30": "1000.000", "31": "0.000", "34": "0.0", "394": "0.0"}
    | {"100": "80.00000", "101": "80.00000"},
    buffer_bytes=1024,
    longest_line=256,
    dwell_step_s=0.05,
    queued_s=0.08,
    alarm_reset_s=0.1,
    errors={"m": 20, "e": 36, "two_motions": 24, "long": 11, "dollar": 3},
)
DIALECTS = (FLUIDNC, GRBL, GRBLHAL)
