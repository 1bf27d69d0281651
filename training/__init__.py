"""One seeded recipe for each weight file that mien ships."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Some recipes import ONNX Runtime before mien.
