"""Read numbers as people and spreadsheets spell them, a whole column at a time."""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA_FAILED = r"#n/a|#[a-z/0]+[!?]"
_NO_VALUE = rf"(?i)^(-?nan|[-+]?inf(inity)?|n/?a|null|none|\p{{Pd}}|{_FORMULA_FAILED})$"
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_SPACES = r" '\x{2019}\x{a0}\x{202f}"


def decimal_mark(cells: pa.Array) -> str | None:
    """The mark that most cells can only mean as a decimal one. `1,234` speaks for neither."""
    votes = {}
    for mark, other in (".,", ",."):
        fraction = rf"^[-+]?[\d{other}{_SPACES}]*[{mark}]\d+([eE][-+]?\d+)?$"
        thousand = rf"^[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"
        millions = rf"^[-+]?[1-9]\d{{0,2}}([{other}]\d{{3}}){{2,}}$"
        votes[mark] = _count(cells, fraction) - _count(cells, thousand) + _count(cells, millions)
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def plain_digits(cells: pa.Array, mark: str) -> pa.Array:
    """The cells with a point as their decimal mark and nothing between the thousands."""
    between = "." if mark == "," else ","
    if not holds(cells, between):
        plain = pc.replace_substring(cells, ",", ".") if mark == "," else cells
        if _all_numbers(plain):
            return plain
    cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "\N{MINUS SIGN}", "-")
    # Two of a spreadsheet's formats for negative numbers: (1.5) and 1.5-
    cells = pc.replace_substring_regex(cells, r"^\((\d[\d.,]*)\)$|^(\d[\d.,]*)-$", r"-\1\2")
    grouped = rf"^[-+]?[1-9]\d{{0,2}}([{between}{_SPACES}]\d{{3}})+([{mark}]\d*)?$"
    ungrouped = pc.replace_substring_regex(cells, f"[{between}{_SPACES}]", "")
    cells = pc.if_else(pc.match_substring_regex(cells, grouped), ungrouped, cells)
    cells = pc.replace_substring(cells, mark, ".")
    return pc.if_else(pc.match_substring_regex(cells, _NO_VALUE), None, cells)


def first_non_number(plain: pa.Array) -> int | None:
    """The first row that `plain_digits` could not make a number of."""
    if _all_numbers(plain):
        return None
    return pc.index(pc.match_substring_regex(plain, _PLAIN), False).as_py()


def mostly_fractions(cells: pa.Array) -> bool:
    """Whether this is a column of measurements, even if some cells are not numbers."""
    return 2 * _count(cells, r"^-?\d+[.,]\d+$") > len(cells) - cells.null_count


def holds(cells: pa.Array, letter: str) -> bool:
    """Whether any cell has this letter in it."""
    return bool(pc.any(pc.match_substring(cells, letter)).as_py())


def _all_numbers(plain: pa.Array) -> bool:
    try:
        plain.slice(0, 100).cast(pa.float64())  # A cast is slow to fail on a long column of words.
        plain.cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


def _count(cells: pa.Array, pattern: str) -> int:
    return pc.sum(pc.match_substring_regex(cells, pattern)).as_py() or 0
