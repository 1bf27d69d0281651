"""The folder in which the makers' files and their conversions are kept."""

import hashlib
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import platformdirs

from mien.core.atomic import atomic_path, writing
from mien.core.errors import ModelError, cause_of
from mien.models.catalog import ALL_MODELS, MODELS, Model
from mien.models.download import download_archive, download_from_hub

# Raise this when a conversion changes, so that stores convert again.
CONVERSION = 1

State = Literal["ready", "not converted", "missing", "damaged"]


class ModelStore:
    """Keeps networks in `folder`, or else in `MIEN_MODELS`, or else in the user's cache.

    Reading takes no lock and writes nothing, so a complete store may be read-only. Writers take
    turns, and each file appears whole.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("MIEN_MODELS")
        default = platformdirs.user_cache_path("mien", appauthor=False) / "models"
        self.folder = Path(chosen or default).expanduser()

    def load(self, model: Model, network: str) -> bytes:
        """One of a model's ONNX networks, which is fetched and converted if it must be."""
        if (content := self._converted(network)) is not None:
            return content
        with self._turn():
            if self.state(model) == "damaged" and self._converted(network) is None:
                raise ModelError(
                    f"{self.folder / model.file_name} is damaged: its SHA-256 is not the maker's. "
                    "Replace it with `mien models pull` or `mien models add FILE`."
                )
            if self.state(model) == "missing":
                self._download(model)
            return self._convert(model)[network]

    def state(self, model: Model) -> State:
        """Check a model's files against their hashes."""
        original = self._read(model.file_name)
        if original is None:
            return "missing"
        if _sha256(original) != model.sha256:
            return "damaged"
        converted = all(self._converted(network) for network in model.networks)
        return "ready" if converted else "not converted"

    def pull(self, models: Sequence[Model] = MODELS) -> None:
        """Make these models ready, replacing what is missing or damaged."""
        if all(self.state(model) == "ready" for model in models):
            return
        with self._turn():
            for model in models:
                if self.state(model) in ("missing", "damaged"):
                    self._download(model)
                self._convert(model)

    def add(self, path: str | os.PathLike[str]) -> list[Model]:
        """Take in a model file or the maker's archive, and say which models it held."""
        originals = _originals_in(Path(path))
        with self._turn():
            self._keep(originals)
            for model in originals:
                self._convert(model)
        return list(originals)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        from filelock import FileLock

        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                yield

    def _download(self, model: Model) -> None:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            path = download_from_hub(model, scratch) if model.hub else download_archive(scratch)
            self._keep(_originals_in(path))

    def _keep(self, originals: dict[Model, bytes]) -> None:
        for model, content in originals.items():
            self._write(model.file_name, content)

    def _convert(self, model: Model) -> dict[str, bytes]:
        from mien.models.convert import convert

        networks = {}
        for network in model.networks:
            content = self._converted(network)
            if content is None:
                content = convert(network, (self.folder / model.file_name).read_bytes())
                self._write(_onnx_name(network), content)
                self._write(f"{_onnx_name(network)}.sha256", _sha256(content).encode())
            networks[network] = content
        return networks

    def _converted(self, network: str) -> bytes | None:
        content = self._read(_onnx_name(network))
        digest = self._read(f"{_onnx_name(network)}.sha256")
        return content if content and _sha256(content).encode() == digest else None

    def _read(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise ModelError(f"{self.folder / name} cannot be read: {cause_of(error)}") from error

    def _write(self, name: str, content: bytes) -> None:
        with atomic_path(self.folder / name) as draft:
            draft.write_bytes(content)


def _onnx_name(network: str) -> str:
    return f"{network}.v{CONVERSION}.onnx"


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _originals_in(path: Path) -> dict[Model, bytes]:
    """The models in a file or an archive, known by their hashes and not by their names."""
    try:
        # The size decides, because a model file may end in a zip archive of its own.
        size = path.stat().st_size
        candidates = {model: path.read_bytes() for model in ALL_MODELS if model.size == size}
        if not candidates:
            with zipfile.ZipFile(path) as archive:
                for model in MODELS:
                    candidates[model] = archive.open(model.path).read(model.size + 1)
    except (KeyError, zipfile.BadZipFile, zlib.error):
        candidates = {}
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {cause_of(error)}") from error
    if not candidates or any(_sha256(data) != model.sha256 for model, data in candidates.items()):
        raise ModelError(
            f"{path} is damaged, or is not a file that mien uses: no SHA-256 matches. "
            "`mien models list` names the files."
        )
    return candidates
