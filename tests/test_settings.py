import pytest

from physiclaw.errors import PhysiclawError
from physiclaw.settings import load_settings


def test_file_as_people_save_it_with_the_environment_on_top(user_dir, monkeypatch):
    text = '\ufeffversion = 1\n\n[Arm]\nPort = "COM3"\n[camera]\nname = " 摄像头 "\n'
    (user_dir / "settings.toml").write_text(text, "utf-8", newline="\r\n")
    assert (load_settings().arm.port, load_settings().camera.name) == ("COM3", "摄像头")
    monkeypatch.setenv("PHYSICLAW_ARM__PORT", "COM4")
    assert (load_settings().arm.port, load_settings().camera.name) == ("COM4", "摄像头")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('[arm]\nprot = "x"', "no `arm.prot`; the nearest is `arm.port`"),
        ("[camra]\nname = 'x'", "nearest is `camera`"),
        ("[arm]\nport = COM3", "line 2"),
        ("[arm]\nport = 'a'\nPORT = 'b'", "letter case"),
        ("version = 2", "version = 1"),
        ("_env_file = 'x'", "no `_env_file`"),
    ],
)
def test_mistake_is_named(user_dir, text, reason):
    (user_dir / "settings.toml").write_text(text)
    with pytest.raises(PhysiclawError, match=reason):
        load_settings()
