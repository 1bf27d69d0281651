"""Tell the pictures and clips that mien made or altered, by the note in their metadata."""

import os
import re
from contextlib import suppress

from mien.core.errors import InputError
from mien.media.decoder import open_container
from mien.media.photo import is_photo, photo_note

_NOTE = re.compile(r"(Made|Altered) with mien.*")


def note_of(path: str | os.PathLike[str]) -> str:
    """Empty for any other file."""
    text = ""
    with suppress(InputError):
        if is_photo(path):
            text = photo_note(path)
        else:
            with open_container(path) as container:
                text = {key.lower(): one for key, one in container.metadata.items()}.get(
                    "comment", ""
                )
    return found[0] if (found := _NOTE.search(text)) else ""
