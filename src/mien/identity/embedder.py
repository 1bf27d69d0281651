"""Turn an aligned face into numbers that say who it is."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from mien.core.errors import ModelError, cause_of, first_line
from mien.identity.aligning import SIZE
from mien.models.catalog import SFACE
from mien.models.hub import hub_file
from mien.models.network import Network, stored_network
from mien.models.store import ModelStore

_USUAL_FILE = "model.onnx"


@dataclass(frozen=True)
class Embedder:
    """SFace, or with `path` a user's ArcFace-style network. Nothing loads until it is used."""

    name: str = SFACE.file_name
    sha256: str = SFACE.sha256
    path: Path | None = None

    @property
    def is_sface(self) -> bool:
        """Whether it is the network that mien's thresholds were measured with."""
        return self.sha256 == SFACE.sha256

    def __call__(self, face: np.ndarray) -> np.ndarray:
        """A unit vector, for an aligned RGB face."""
        network, prepare = self._loaded
        embedding = network(prepare(face[None].astype(np.float32)))[0].ravel()
        return (embedding / np.linalg.norm(embedding)).astype(np.float32)

    @cached_property
    def _loaded(self) -> tuple[Network, "_Preparation"]:
        if self.path and not self.is_sface:
            return _own_network(self.path, self.sha256)
        if self.path and ModelStore().state(SFACE) != "ready":
            ModelStore().add(self.path)
        return stored_network(SFACE, "identity"), _Preparation(scaled=False, channels_first=True)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}


@dataclass(frozen=True)
class _Preparation:
    scaled: bool
    channels_first: bool

    def __call__(self, faces: np.ndarray) -> np.ndarray:
        faces = faces / 127.5 - 1 if self.scaled else faces
        return np.ascontiguousarray(faces.transpose(0, 3, 1, 2)) if self.channels_first else faces


def embedder_named(model: str | os.PathLike[str] | None) -> Embedder:
    """`model` is an ONNX file, a folder with one, or a hub id: OWNER/NAME or OWNER/NAME/FILE."""
    if model is None:
        return Embedder()
    path = _find(os.fspath(model))
    try:
        with path.open("rb") as file:
            return Embedder(path.name, hashlib.file_digest(file, "sha256").hexdigest(), path)
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {cause_of(error)}") from error


def _find(model: str) -> Path:
    if (path := Path(model)).is_dir():
        found = sorted(one for one in path.glob("[!.]*") if one.suffix.lower() == ".onnx")
        if len(found) != 1:
            raise ModelError(f"{model} holds {len(found)} .onnx files; name the one to use")
        return found[0]
    # A mistyped path is not sent to the hub.
    if path.exists() or path.is_absolute() or len(path.parts) < 2 or Path(path.parts[0]).exists():
        return path
    owner, name, *file = path.parts
    return hub_file(f"{owner}/{name}", "/".join(file) or _USUAL_FILE)


@cache
def _own_network(path: Path, sha256: str) -> tuple[Network, _Preparation]:
    """ArcFace takes RGB from -1 to 1. A network that begins by subtracting scales it itself."""
    import onnx

    try:
        graph = onnx.load(path, load_external_data=False).graph
        picture = graph.input[0]
        readers = {node.op_type for node in graph.node if picture.name in node.input}
        prepare = _Preparation(
            scaled=not readers & {"Sub", "Mul", "Div"},
            channels_first=picture.type.tensor_type.shape.dim[1].dim_value == 3,
        )
        network = Network(path.read_bytes())
        shape = network(prepare(np.zeros((1, SIZE, SIZE, 3), np.float32)))[0].squeeze().shape
        if len(shape) != 1:
            raise ValueError(f"it gives an array of {shape}")
    except Exception as error:  # The parser and the runtime raise their own kinds.
        cause = first_line(error)
        raise ModelError(f"{path} does not embed a face of {SIZE} pixels: {cause}") from error
    return network, prepare
