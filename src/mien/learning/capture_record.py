"""`capture.json`, which says what a folder from `mien record` holds."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from mien.core.atomic import atomic_path
from mien.core.errors import InputError, cause_of

FORMAT = 1
FILE_NAME = "capture.json"

_KIND = "mien capture"
_PLAIN = re.compile(r"[A-Za-z0-9]+([ _][A-Za-z0-9]+)*")
_KEPT_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_LONGEST_FOLDER = 40


@dataclass
class Participant:
    """`name` is whatever was typed, and may be empty. Someone who was removed has no sittings."""

    name: str
    sittings: int = 1


@dataclass
class CaptureRecord:
    """`labels` gives each folder's label, in the order of capture. `participants` is by id."""

    labels: dict[str, str]
    samples: int
    participants: dict[str, Participant] = field(default_factory=dict)

    @classmethod
    def for_labels(cls, labels: list[str], samples: int) -> Self:
        """A new record, in which each label has a folder name that any system takes."""
        return cls({_folder_of(label, n): label for n, label in enumerate(labels, 1)}, samples)

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """A folder's record, or None if it has none."""
        path = folder / FILE_NAME
        try:
            record = json.loads(path.read_bytes())
            if not isinstance(record, dict) or record.get("kind") != _KIND:
                return None
            if record["format"] > FORMAT:
                raise InputError(path, f"has format {record['format']}, which needs a newer mien")
            people = {
                id: Participant(str(one["name"]), int(one["sittings"]))
                for id, one in record["participants"].items()
            }
            labels = {name: str(label) for name, label in record["labels"].items()}
            # The record may come from someone else, and these become paths.
            if not all(re.fullmatch(r"\w([\w -]*\w)?", name) for name in (*labels, *people)):
                raise ValueError("not a folder's name")
            return cls(labels, int(record["samples"]), people)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(path, f"cannot be read: {cause_of(error)}") from error
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(path, f"is damaged, or is not the record of a {_KIND}") from error

    def save(self, folder: Path) -> None:
        """Replace the folder's record in one step."""
        record = {"kind": _KIND, "format": FORMAT} | asdict(self)
        with atomic_path(folder / FILE_NAME) as draft:
            draft.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _folder_of(label: str, number: int) -> str:
    """The label itself if it is plain. Any other gets a hyphen, which no plain one has."""
    is_plain = _PLAIN.fullmatch(label) and not _KEPT_BY_WINDOWS.fullmatch(label)
    if is_plain and len(label) <= _LONGEST_FOLDER:
        return label
    letters = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", letters.lower()[:_LONGEST_FOLDER])
    return "-".join([*(words or ["label"]), str(number)])
