"""`mien evaluate`."""

import json
from typing import Annotated, Any

import typer

from mien.cli.learning_output import Data, Network, print_skipped, progress_bar
from mien.cli.messages import print_error
from mien.cli.options import with_settings
from mien.learning.methods import DEFAULT, METHODS

_SHARED = ("split", "n", "people", "labels", "notes", "skipped")


@with_settings
def evaluate(
    *,
    data: Data,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="M", help=f"One of {', '.join(METHODS)}. Give several to compare them."
        ),
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="SPLIT",
            help="unseen-people or known-people. If not given, the first where people are known.",
        ),
    ] = None,
    folds: Annotated[int, typer.Option(metavar="N", help="How many parts the data is cut in.")] = 5,
    network: Network = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    settings: dict[str, Any],
) -> None:
    """Find out how well labels can be taught, by cross-validation."""
    from mien.cli.score_tables import print_evaluations
    from mien.learning.evaluation import compare

    names = dict.fromkeys(",".join(method or [DEFAULT]).replace(",", " ").split())
    with progress_bar("Evaluating") as progress:
        results = compare(
            data, names, split=split, folds=folds, network=network, progress=progress, **settings
        )
    print_skipped(results[0].skipped)
    if not as_json:
        print_evaluations(results)
        return
    for note in results[0].notes:
        print_error(note)
    whole = results[0].to_dict()
    if len(results) > 1:
        whole = {key: whole[key] for key in _SHARED}
        whole["methods"] = {
            result.method: {key: v for key, v in result.to_dict().items() if key not in _SHARED}
            for result in results
        }
    typer.echo(json.dumps(whole))
