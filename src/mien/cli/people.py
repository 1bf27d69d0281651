"""`mien enroll`, `mien forget` and `mien compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mien.cli.learning_output import progress_bar
from mien.cli.messages import print_error, readable
from mien.core.errors import SettingsError

GalleryFile = Annotated[Path, typer.Option("--gallery", metavar="FILE", help="The gallery.")]
Cropped = Annotated[bool, typer.Option("--cropped", help="Each picture is one face already.")]
IdentityModel = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Another network: a file, a folder or a hub id.")
]


def enroll(
    *,
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Photos or clips of them alone.")
    ] = None,
    gallery: GalleryFile,
    folder: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="A folder for each person.")
    ] = None,
    cropped: Cropped = False,
    identity_model: IdentityModel = None,
) -> None:
    """Add someone to a gallery, which is made if it is new."""
    from mien.learning.gallery import Gallery
    from mien.workflows.enrolment import enroll_files, files_by_person, files_of

    if (name is None) == (folder is None) or (name is not None and not files):
        raise SettingsError("give a NAME and their FILEs, or else --from DIR")
    people = Gallery(gallery, identity_model=identity_model, cropped=cropped)
    pairs, problems = files_by_person(folder) if folder else files_of(str(name), files or [])
    with progress_bar("Enrolling") as progress:
        enrolled, refused = enroll_files(people, pairs, progress)
    for problem in (*problems, *refused):
        print_error(problem)
    if enrolled:
        who = enrolled[0] if len(enrolled) == 1 else f"{len(enrolled):,} people"
        typer.echo(readable(f"{gallery}: enrolled {who}; it holds {len(people.names):,}"))
    if problems or refused:
        raise typer.Exit(1)


def forget(name: str, gallery: GalleryFile) -> None:
    """Remove all that a gallery holds of someone."""
    from mien.workflows.enrolment import forget_in_file

    typer.echo(readable(f"{gallery}: forgot {name}; it holds {forget_in_file(gallery, name):,}"))


def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="A photo or clip of one face.")],
    second: Annotated[Path, typer.Argument(metavar="B")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    cropped: Cropped = False,
    identity_model: IdentityModel = None,
) -> None:
    """Say whether two pictures show the same person."""
    from mien.identity.matching import SAME_WITHIN
    from mien.learning.likeness import compare as compare_faces

    result = compare_faces(first, second, cropped=cropped, identity_model=identity_model)
    verdict = "the same person" if result.same else "different people"
    words = f"{verdict}: distance {result.distance:.3f}, and the limit is {SAME_WITHIN}"
    typer.echo(json.dumps(result._asdict()) if as_json else words)
