"""`mien train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mien.cli.learning_output import Data, Network, print_skipped, progress_bar
from mien.cli.messages import print_error, readable
from mien.cli.options import with_settings
from mien.core.errors import OutputError
from mien.learning.methods import DEFAULT, METHODS

_FEW = 5
_MOST_LISTED = 12


@with_settings
def train(
    *,
    data: Data,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The classifier, NAME.mien. NAME is its column."),
    ],
    method: Annotated[str, typer.Option(metavar="M", help=f"{', '.join(METHODS)}.")] = DEFAULT,
    network: Network = None,
    settings: dict[str, Any],
) -> None:
    """Teach labels of your own, for --classifier."""
    from mien.classify.model import SUFFIX
    from mien.learning.classifier import Classifier

    if output.suffix.lower() != SUFFIX or output.is_dir():
        raise OutputError(output, f"a classifier is a file whose name ends in {SUFFIX}")
    with progress_bar() as progress:
        classifier = Classifier.train(
            data, method, name=output.stem, network=network, progress=progress, **settings
        )
    classifier.save(output)
    print_skipped(classifier.skipped_)
    counts = classifier.counts_
    listed = [f"{label} {counts[label]:,}" for label in sorted(counts)[:_MOST_LISTED]]
    listed += ["…"] * (len(counts) > _MOST_LISTED)
    skipped = f"; skipped {len(classifier.skipped_):,}" if classifier.skipped_ else ""
    typer.echo(readable(f"{output}: {counts.total():,} samples ({', '.join(listed)}){skipped}"))
    if resting := classifier.resting_:
        which = f"{resting[0]!r} looks" if len(resting) == 1 else f"{len(resting)} labels look"
        typer.echo(readable(f"{which} like a face at rest, so resting faces will get a label"))
    if counts[rarest := min(counts, key=counts.__getitem__)] < _FEW:
        print_error(f"{rarest!r} has fewer than {_FEW} samples; more would make it surer")
