"""Where the recipes keep their files. The long recipes need this and PyTorch, and not mien."""

from pathlib import Path

REPOSITORY = Path(__file__).parent.parent
CACHE = REPOSITORY / "build" / "training"
WEIGHTS = REPOSITORY / "src" / "mien" / "weights"
