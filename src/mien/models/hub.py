"""Download from the Hugging Face hub, with its telemetry off."""

import os
from pathlib import Path

from mien.core.errors import ModelError, first_line

# The hub's client reads this as it is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def hub_file(repository: str, name: str, folder: Path | None = None) -> Path:
    """A file in `folder`, or else in the hub's cache. One that is there opens no connection."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
        if not isinstance(cached, str):
            cached = hf_hub_download(repository, name, local_dir=folder)
    except Exception as error:  # The client and its transports raise many kinds.
        cause = first_line(error)
        raise ModelError(f"{name} could not be downloaded from {repository}: {cause}") from error
    return Path(cached)
