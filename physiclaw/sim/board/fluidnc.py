"""The configuration on the twin's FluidNC board, in the words of the real firmware's `$CD`.

It is kept apart from firmware/fluidnc.yaml, so that `firmware check` can find the two to differ.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any


def _axis(step_pin: str, direction_pin: str) -> dict[str, Any]:
    return {
        "steps_per_mm": "80.000000",
        "max_rate_mm_per_min": "10000.000000",
        "acceleration_mm_per_sec2": "1000.000000",
        "max_travel_mm": "200.000000",
        "soft_limits": "false",
        "motor0": {"standard_stepper": {"step_pin": step_pin, "direction_pin": direction_pin}},
    }


PWM = {
    "pwm_hz": 1000,
    "output_pin": "gpio.32",
    "spinup_ms": 0,
    "spindown_ms": 0,
    "speed_map": "0=0.00% 1000=100.00%",
    "off_on_alarm": "true",
    "s0_with_disable": "true",
}
_CONFIGURATION = {
    "board": "MKS-DLC32 V2.1",
    "name": "physiclaw",
    "stepping": {"engine": "I2S_STATIC", "idle_ms": 250, "pulse_us": 4, "dir_delay_us": 1},
    "i2so": {"bck_pin": "gpio.16", "data_pin": "gpio.21", "ws_pin": "gpio.17"},
    "kinematics": {"CoreXY": {}},
    "axes": {
        "shared_stepper_disable_pin": "I2SO.0",
        "X": _axis("I2SO.1", "I2SO.2:low"),
        "Y": _axis("I2SO.5", "I2SO.6:low"),
    },
    "start": {"must_home": "false"},
    "macros": {"startup_line0": "", "after_reset": ""},
    "parking": {"enable": "false"},
    "PWM": PWM,
}


def start_up_log(changed: Mapping[str, str]) -> list[str]:
    """What `$SS` repeats. With an unknown key in its configuration, it sets up no spindle."""
    last = (
        f"ERR: Ignored key {changed['invalid']}"
        if "invalid" in changed
        else "INFO: PWM Spindle Ena:NO_PIN Out:gpio.32 Dir:NO_PIN Freq:1000Hz Period:1000"
    )
    return ["[MSG:INFO: Configuration file:config.yaml]", f"[MSG:{last}]"]


def dump(
    changed: Mapping[str, str], section: Mapping[str, Any] = _CONFIGURATION, depth: int = 0
) -> Iterator[str]:
    """`changed` gives other values to keys, wherever they stand."""
    for key, value in section.items():
        if isinstance(value, dict):
            yield f"{'  ' * depth}{key}:"
            yield from dump(changed, value, depth + 1)
        else:
            yield f"{'  ' * depth}{key}: {changed.get(key, value)}".rstrip()
