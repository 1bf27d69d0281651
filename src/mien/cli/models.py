"""`mien models`."""

from pathlib import Path
from typing import Annotated

import typer

from mien.cli.messages import print_error, readable
from mien.models.catalog import ALL_MODELS, MODELS, SFACE, Model
from mien.models.store import ModelStore

app = typer.Typer(help="The model store. MIEN_MODELS names its folder.", no_args_is_help=True)


@app.command()
def pull(
    identity: Annotated[
        bool, typer.Option("--identity", help="Also fetch the network that recognises people.")
    ] = False,
) -> None:
    """Fetch and convert whatever is missing or damaged."""
    ModelStore().pull(ALL_MODELS if identity else _in_use())
    show()


@app.command("list")
def show() -> None:
    """Show each model and its state."""
    store = ModelStore()
    typer.echo(readable(store.folder))
    for model in ALL_MODELS:
        state = store.state(model) if model in _in_use() else "on request"
        typer.echo(f"  {model.name:<9} {state:<14} {model.file_name} ({model.credit})")


@app.command()
def verify() -> None:
    """Check every file against its hash, and fail if one is missing or damaged."""
    show()
    if any(ModelStore().state(model) != "ready" for model in _in_use()):
        print_error("the store is not ready; run `mien models pull` or `mien models add FILE`")
        raise typer.Exit(1)


@app.command()
def add(file: Annotated[Path, typer.Argument(help="A model file, or the maker's wheel.")]) -> None:
    """Take models from a file, for a machine with no network."""
    ModelStore().add(file)
    show()


def _in_use() -> tuple[Model, ...]:
    """The identity network counts once it has been asked for."""
    return MODELS if ModelStore().state(SFACE) == "missing" else ALL_MODELS
