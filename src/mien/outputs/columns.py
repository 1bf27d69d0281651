"""Tell a column's proper name and type, for tables whose files do not hold them."""

import importlib
import pkgutil
import re
from collections.abc import Collection, Mapping
from functools import cache

import pyarrow as pa

from mien import measures
from mien.core.fields import BOX, CONFIDENCE, Field
from mien.identity.recogniser import GALLERY_FIELDS
from mien.media.sheet_header import name_key
from mien.outputs.rows import table_schema

KEYS = table_schema({}).names
TYPES_KEY = "types"
"""The record's entry for columns that mien does not declare: each name, and its Arrow type."""

_TYPES = {str(kind): kind for kind in (pa.string(), pa.float32(), pa.float64(), pa.int64())}


def identify(
    names: Collection[str], recorded: Mapping[str, str]
) -> list[tuple[str, pa.DataType | None]]:
    """Each column's name as mien writes it, and its type. A stranger keeps its name, with None."""
    known = {name: _TYPES.get(str(kind)) for name, kind in recorded.items()} | _declared()
    spellings = {_letters(name): name for name in known}
    columns = []
    for name in names:
        key, proper = name_key(name), name if name in known else spellings.get(_letters(name))
        if proper and (proper == name or proper not in names):
            columns.append((proper, known[proper]))
        elif re.fullmatch(r"([xyz]|embedding)_\d+", key):
            columns.append((key, pa.float32()))
        else:
            columns.append((name, None))
    return columns


def is_declared(name: str) -> bool:
    """Whether mien writes a column of this name, with some setting."""
    return identify([name], {})[0][1] is not None


def _letters(name: str) -> str:
    return name_key(name).replace("_", "")


@cache
def _declared() -> dict[str, pa.DataType]:
    """The columns of every measure. They are looked up, so a new measure needs no entry here."""
    fields = [CONFIDENCE, BOX, *GALLERY_FIELDS]
    for module in pkgutil.iter_modules(measures.__path__, f"{measures.__name__}."):
        members = vars(importlib.import_module(module.name)).values()
        fields += [member for member in members if isinstance(member, Field)]
    schema = table_schema({field.name: field for field in fields})
    return dict(zip(schema.names, schema.types, strict=True))
