"""Let a thread whose work can wait give way to the others."""

import os
import sys


def give_way() -> None:
    """Lower the calling thread's priority."""
    if sys.platform == "linux":  # Elsewhere this would slow the whole process.
        os.nice(5)
