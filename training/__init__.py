"""One seeded recipe for each weight file that mien ships."""

import mien  # noqa: F401 - before ONNX Runtime is imported, this turns its telemetry off
