"""`mien anonymize`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mien.cli.messages import readable
from mien.core.errors import FileError
from mien.effects.anonymize import DEFAULT_STYLE, STYLES, style_named

if TYPE_CHECKING:
    from mien.workflows.anonymizing import Anonymized


def anonymize(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A photo, a clip or a folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The copy; for a folder, a folder of copies.")
    ],
    style: Annotated[
        str, typer.Option(metavar="|".join(STYLES), help="What covers each head.")
    ] = DEFAULT_STYLE,
    sound: Annotated[bool, typer.Option(help="Keep a clip's sound, voices included.")] = True,
) -> None:
    """Hide the faces in a photo or a clip, and drop its metadata."""
    from mien.cli.progress import TerminalObserver
    from mien.workflows import anonymizing

    style, observer = style_named(style), TerminalObserver()
    problems: list[FileError] = []
    written = []

    def report(problem: FileError) -> None:
        problems.append(problem)
        observer.failed(problem)

    copies = {str(source): output}
    if source.is_dir():
        copies = anonymizing.copies_of_folder(source, output, report)
    with observer:
        for path, copy in copies.items():
            progress = partial(observer.advanced, path)
            try:
                done = anonymizing.anonymize(
                    path, copy, style=style, sound=sound, progress=progress
                )
            except FileError as problem:
                report(problem)
                continue
            written.append(done)
            if done.problem:
                report(done.problem)
    for done in written:
        typer.echo(readable(f"{done.output}: {_account(done, sound)}"))
    if others := anonymizing.left_out(source, copies):
        more = f" and {len(others) - 5:,} more" if len(others) > 5 else ""
        typer.echo(readable(f"No copy was made of {', '.join(map(str, others[:5]))}{more}."))
    if written:
        typer.echo("Metadata was dropped. A face can be missed, so look before you share.")
    if problems:
        raise typer.Exit(1)


def _account(done: "Anonymized", sound: bool) -> str:
    from mien.media.photo import WRITABLE_PHOTOS

    what = "no face was found for certain; covered doubtful spots"
    if done.output.suffix.lower() in WRITABLE_PHOTOS:
        faces = f"covered {done.most_faces:,} possible face{'s' * (done.most_faces != 1)}"
        return f"{what if done.doubtful else faces}."
    what = what if done.doubtful else "covered faces"
    covered = f"{what} in {done.frames_with_face:,} of {done.frames:,} frames."
    if done.has_sound:
        return f"{covered} The sound was kept, and a voice can identify; --no-sound drops it."
    return f"{covered} {'It has no sound' if sound else 'The sound was dropped'}."
