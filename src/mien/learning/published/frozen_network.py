"""Make features of a pretrained image network, from the Hugging Face hub or a folder.

Only JSON and safetensors are read, so nothing that comes with a network can run.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from mien.classify.pixel_features import NetworkFeatures
from mien.core.errors import ModelError, first_line
from mien.learning.published.export import to_onnx
from mien.models.hub import hub_file

DEFAULT_NETWORK = "microsoft/resnet-18"

_FILES = ("config.json", "preprocessor_config.json", "model.safetensors")
_USUAL_SIZE = 224
_GRID = 3


class FrozenNetwork(nn.Module):
    """From a `uint8` picture to the last feature map, averaged over a coarse grid.

    Faces are aligned, so the grid keeps the brows apart from the mouth.
    """

    def __init__(self, body: Any, preparation: dict[str, Any]) -> None:
        super().__init__()
        self.body = body
        self.mean = 255 * torch.tensor(preparation["image_mean"], dtype=torch.float32)
        self.deviation = 255 * torch.tensor(preparation["image_std"], dtype=torch.float32)
        # A transformer may take only the size that it was trained on.
        size = preparation.get("crop_size") or preparation.get("size") or _USUAL_SIZE
        self.size: int = min(size.values()) if isinstance(size, dict) else size

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        pixels = ((picture.float() - self.mean) / self.deviation).permute(0, 3, 1, 2)
        found = self.body(pixel_values=pixels).last_hidden_state
        if found.ndim == 3:  # A transformer's tokens: perhaps a few summaries, then the patches.
            side = int(int(found.shape[1]) ** 0.5)
            found = found[:, -(side**2) :].transpose(1, 2).unflatten(2, (side, side))
        # ONNX has no adaptive pooling, so it is a product with the matrix that does the same.
        cells = nn.functional.adaptive_avg_pool1d(torch.eye(int(found.shape[2])), _GRID)
        return (cells.T @ found @ cells).flatten(1)


def network_features(name: str) -> NetworkFeatures:
    """`name` is a folder or a hub id."""
    try:
        network = load_network(name)
        example = torch.zeros(1, network.size, network.size, 3, dtype=torch.uint8)
        return NetworkFeatures(to_onnx(network, example), np.array(network.size))
    except Exception as error:  # The hub, the loader and each architecture raise their own kinds.
        cause = first_line(error)
        raise ModelError(
            f"The network {name!r} could not be loaded: {cause}\n"
            f"Name an image network for `transformers`, such as {DEFAULT_NETWORK}, by its id on "
            f"the Hugging Face hub, or by a folder with its {', '.join(_FILES)}."
        ) from error


def load_network(name: str) -> FrozenNetwork:
    import transformers
    from safetensors.torch import load_file

    configuration, preparation, weights = (_fetch(name, file) for file in _FILES)
    settings = json.loads(configuration.read_bytes())
    if settings.get("model_type") not in transformers.CONFIG_MAPPING:
        raise ModelError("its architecture is not one that `transformers` has")
    config = transformers.CONFIG_MAPPING[settings["model_type"]].from_dict(settings)
    # Left to itself it draws a progress bar, and warns that the network's old head goes unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    body, report = transformers.MODEL_MAPPING[type(config)].from_pretrained(
        None,
        config=config,
        state_dict=load_file(weights),
        dtype=torch.float32,
        attn_implementation="eager",  # A configuration could otherwise name code to download.
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ModelError(f"its weights lack {missing[0]}")
    return FrozenNetwork(body, json.loads(preparation.read_bytes())).eval()


def _fetch(name: str, file: str) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder / file
    return hub_file(name, file)
