"""Print text that holds users' file names."""

import sys


def readable(text: object) -> str:
    """The text with control characters escaped, so that a name cannot steer the terminal."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1]
        for letter in str(text)
    )


def print_error(message: object) -> None:
    """One problem, on standard error."""
    print(f"mien: {readable(message)}", file=sys.stderr)
