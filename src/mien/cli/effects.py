"""`mien average`, `morph`, `swap` and `amplify`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mien.cli.messages import print_error, readable
from mien.cli.options import with_settings
from mien.core.errors import SettingsError

if TYPE_CHECKING:
    from mien.workflows.altering import Altered

Copy = Annotated[Path, typer.Option("--output", "-o", help="The altered photo or clip.")]
Width = Annotated[int | None, typer.Option(metavar="PIXELS", help="The result's width.")]


@with_settings
def average(
    *,
    photos: Annotated[list[str], typer.Argument(metavar="PHOTOS...", help="Photos and folders.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The picture.")],
    width: Width = None,
    settings: dict[str, Any],
) -> None:
    """Make the mean face of everyone in some photos."""
    from mien.effects.average import MOST_TURN
    from mien.workflows.average import average as run

    with _progress(output) as progress:
        done = run(photos, output, width=width, progress=progress, **settings)
    for problem in done.problems:
        print_error(problem)
    for path, count in Counter(done.turned).items():
        faces = "a face is" if count == 1 else f"{count} faces are"
        print_error(f"{path}: {faces} left out, being turned over {MOST_TURN}° from the others")
    typer.echo(readable(f"{output}: the mean of {done.faces:,} face{'s' * (done.faces > 1)}"))
    if done.problems:
        raise typer.Exit(1)


@with_settings
def morph(
    *,
    first: Annotated[Path, typer.Argument(metavar="A", help="A photo of one face.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="A photo of another.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A clip, a .gif, or the stills' name.")
    ],
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Even steps, with both ends: 11 stills, or 51.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="0.2,0.5", help="These shares of B, in place of steps.")
    ] = None,
    shape: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Hold the shape at this share of B.")
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option("--colour", "--color", metavar="SHARE", help="Hold the colour likewise."),
    ] = None,
    width: Width = None,
    settings: dict[str, Any],
) -> None:
    """Make the faces between two faces."""
    from mien.workflows.morph import morph as run

    mix: dict[str, Any] = {
        "at": None if at is None else _shares(at),
        "shape": None if shape is None else _share(shape),
        "colour": None if colour is None else _share(colour),
    }
    with _progress(output) as progress:
        paths = run(
            first, second, output, steps=steps, width=width, progress=progress, **mix, **settings
        )
    series = f" to {paths[-1].name}" if len(paths) > 1 else ""
    typer.echo(readable(f"{paths[0]}{series}: from {first} to {second}"))


@with_settings
def swap(
    *,
    face: Annotated[Path, typer.Argument(metavar="FACE", help="A photo of the face to wear.")],
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="A photo or a clip.")],
    output: Copy,
    settings: dict[str, Any],
) -> None:
    """Put one face on everyone in a photo or a clip."""
    from mien.workflows.effects import swap as run

    with _progress(output) as progress:
        done = run(face, target, output, progress=progress, **settings)
    _conclude(done, f"the face in {face}")


@with_settings
def amplify(
    *,
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A photo or a clip.")],
    output: Copy,
    gain: Annotated[
        float, typer.Option(metavar="G", help="1 changes nothing, 2 doubles, 0 removes.")
    ] = 2,
    neutral: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The person at rest. If not given, the mean face."),
    ] = None,
    neutral_start: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="They rest from here, in FILE or else in INPUT."),
    ] = None,
    neutral_end: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="They rest up to here.")
    ] = None,
    settings: dict[str, Any],
) -> None:
    """Exaggerate or damp an expression, or make a caricature."""
    from mien.workflows.effects import amplify as run

    rest: dict[str, Any] = {
        "neutral": neutral,
        "neutral_start": neutral_start,
        "neutral_end": neutral_end,
    }
    with _progress(output) as progress:
        done = run(source, output, gain, progress=progress, **rest | settings)
    given = any(one is not None for one in rest.values())
    against = f"the neutral in {neutral or source}" if given else "the mean face (a caricature)"
    _conclude(done, f"gain {gain:g} against {against}")


def _shares(text: str) -> list[float]:
    """A comma between digits is a decimal one if something else parts the shares."""
    if "." not in text and re.search(r"\d,\d", text):
        if not re.search(r"[\d%][;\s]+\d", text):
            raise SettingsError(f"in --at {text}, a comma may be decimal; write 0.1, or '0 1'")
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return [_share(one) for one in re.findall(r"[^\s,;%]+\s*%?", text)]


def _share(text: str) -> float:
    number = text.strip().replace(",", ".")
    try:
        return float(number[:-1]) / 100 if number.endswith("%") else float(number)
    except ValueError:
        raise SettingsError(f"a share is a number such as 0.25 or 25%, not {text!r}") from None


@contextmanager
def _progress(output: Path) -> Iterator[Callable[[float], None]]:
    from mien.cli.progress import TerminalObserver

    with TerminalObserver() as observer:
        yield partial(observer.advanced, str(output))


def _conclude(done: "Altered", what: str) -> None:
    frames = f", in {done.frames_with_face:,} of {done.frames:,} frames"
    if done.frames == 1:
        frames = f"; {done.most_faces:,} face{'s' * (done.most_faces > 1)} found"
    typer.echo(readable(f"{done.output}: {what}{frames}"))
    if done.problem:
        print_error(done.problem)
        raise typer.Exit(1)
