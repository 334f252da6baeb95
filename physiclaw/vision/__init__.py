"""Picture in, listing out."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
