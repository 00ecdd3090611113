"""Text and evidence in, verdict out. Knows no chat platform and no SQL."""

import os

from pipeline import moved

# ONNX Runtime reports its use to its makers, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
moved.install()
