"""Keep text in a CSV file from running as a spreadsheet's formula, in a way that can be undone."""

import pyarrow as pa
import pyarrow.compute as pc

_START = r"[-=+@\t\r\n ]"
_NUMBER = r"^-\d+\.?\d*$"


def guarded(name: str, texts: pa.Array) -> pa.Array:
    """A column with `'` before each formula. A path gets `./`, so it names the same file."""
    if name == "source":
        return pc.replace_substring_regex(texts, f"^({_START})", r"./\1")
    quoted = pc.replace_substring_regex(texts, f"^('*{_START})", r"'\1")
    return pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, quoted)


def unguarded(name: str, texts: pa.Array) -> pa.Array:
    """The column that `guarded` was given."""
    pattern = rf"^\./({_START})" if name == "source" else f"^'('*{_START})"
    return pc.replace_substring_regex(texts, pattern, r"\1")
