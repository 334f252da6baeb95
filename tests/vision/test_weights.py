import hashlib
import io
import os
import pickle
import zipfile

import cv2
import numpy as np
import pytest
from fastapi import FastAPI, Response

from harness.commands import refusal, run
from harness.resources import CHECKPOINT
from physiclaw.errors import PhysiclawError
from physiclaw.hosting import hosted
from physiclaw.vision import weights
from physiclaw.vision.checkpoint import read_layers
from physiclaw.vision.parser import ScreenParser
from physiclaw.vision.runtime import CPU, Model


@pytest.mark.slow
def test_download_from_a_hub_converts_to_the_reference_output(shared, tmp_path):
    hub, data, pinned = FastAPI(), CHECKPOINT.read_bytes(), weights.manifest()

    @hub.api_route(
        "/{repository}/resolve/{revision}/{file}".format(**pinned), methods=["GET", "HEAD"]
    )
    def file():
        headers = {"ETag": hashlib.sha256(data).hexdigest(), "X-Repo-Commit": pinned["revision"]}
        return Response(data, headers=headers)

    with hosted(hub, "127.0.0.1", 0) as port:
        done = run(
            "models", "install", PHYSICLAW_MODELS=tmp_path, HF_ENDPOINT=f"http://127.0.0.1:{port}",
            HF_HUB_OFFLINE=0, HF_HOME=tmp_path / "hub", NO_PROXY="127.0.0.1",
        )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert "AGPL" in done.stderr
    picture = cv2.imread(str(shared / "detector/reference_input.png"))
    model = Model(tmp_path / weights.FLOAT_FILE, [CPU], 1)
    output = model(cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True))
    error = np.abs(output - np.load(shared / "detector/reference_output.npy")[0])
    assert error[:4].max() < 0.01
    assert error[4].max() < 0.0001


def test_wrong_file_or_no_hub_installs_nothing(tmp_path):
    (tmp_path / "model.pt").write_bytes(b"not the weights")
    for options, reason in (
        (["--from", tmp_path / "model.pt"], "SHA-256"),
        ([], "cannot download"),
    ):
        done = run("models", "install", *options, PHYSICLAW_MODELS=tmp_path / "models")
        assert reason in refusal(done)[1]
    assert not (tmp_path / "models").exists()


def test_checkpoint_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("model/data.pkl", pickle.dumps(Payload()))
    with pytest.raises(pickle.UnpicklingError):
        read_layers(file)
    assert not (tmp_path / "ran").exists()


def test_provider_that_is_not_there_is_named():
    with pytest.raises(PhysiclawError, match="no NoSuchExecutionProvider"):
        ScreenParser(None, ["NoSuchExecutionProvider"])
