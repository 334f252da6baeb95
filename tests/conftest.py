import os
import subprocess

import cv2
import pytest
from filelock import FileLock
from hypothesis import settings

from harness.bare import bare_gate
from harness.resources import BUILD, CHECKPOINT, SHARED, missing
from harness.rigs import restarted_rig, without_perception
from physiclaw.vision import weights

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
_FOREIGN = ("PHYSICLAW_", "ANTHROPIC_", "OPENAI_", "DEEPSEEK_", "DASHSCOPE_")
_FOREIGN += ("GEMINI_", "MOONSHOT_", "OPENROUTER_", "GOOGLE_API", "QWEN_", "KIMI_")


def pytest_configure():
    """No test sees the user's settings, models or server, or reaches the hub."""
    for name in [name for name in os.environ if name.startswith(_FOREIGN)]:
        del os.environ[name]
    os.environ |= {"PHYSICLAW_MODELS": str(BUILD / "models"), "HF_HUB_OFFLINE": "1"}
    os.environ["PHYSICLAW_BRIDGE__ADDRESS"] = os.environ["no_proxy"] = "127.0.0.1"
    # The workers fill the cores already, and many tests start Python.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    # Otherwise glibc asks the kernel anew for the memory of each frame.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": "33000000", "MALLOC_TRIM_THRESHOLD_": "500000000"}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    cv2.setNumThreads(1)
    BUILD.mkdir(exist_ok=True)
    with FileLock(BUILD / "models.lock"):
        if SHARED.is_dir() and not (CHECKPOINT.exists() and weights.installed(BUILD / "models")):
            subprocess.run(["bash", SHARED / "detector/weights.sh", CHECKPOINT.parent], check=True)
            weights.install(BUILD / "models", CHECKPOINT)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing("../shared: real screens, recorded firmware and the icon model's weights")
    return SHARED


@pytest.fixture(autouse=True)
def user_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSICLAW_DIR", str(tmp_path / "user"))
    (tmp_path / "user").mkdir()
    return tmp_path / "user"


@pytest.fixture
def wired():
    with restarted_rig(1) as wired:
        yield wired


@pytest.fixture
def unread(wired):
    """A whole rig, but its listings come from the twin and not from the camera."""
    return without_perception(wired)


@pytest.fixture
def bare(tmp_path):
    return bare_gate(tmp_path / "gate")


@pytest.fixture(scope="module")
def browser():
    from harness.browsers import chromium

    with chromium() as browser:
        yield browser
