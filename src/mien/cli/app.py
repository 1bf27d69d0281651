"""The `mien` command."""

import io
import signal
import sys
from typing import Annotated

import cv2
import typer

from mien.cli import models
from mien.cli.analyze import analyze, demo
from mien.cli.anonymize import anonymize
from mien.cli.calibrate import calibrate
from mien.cli.effects import amplify, average, morph, swap
from mien.cli.evaluate import evaluate
from mien.cli.experiment import experiment
from mien.cli.live import LiveCommand, cameras, live
from mien.cli.merge import merge
from mien.cli.messages import print_error
from mien.cli.people import compare, enroll, forget
from mien.cli.report import report
from mien.cli.studio import record, studio
from mien.cli.train import train
from mien.cli.train_tracker import train_tracker
from mien.core.errors import MienError, SettingsError
from mien.core.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo)
app.command()(analyze)
app.command(cls=LiveCommand)(live)
app.command()(cameras)
app.command()(studio)
app.command()(record)
app.command()(report)
app.command()(merge)
app.command()(calibrate)
app.command()(train)
app.command()(train_tracker)
app.command()(evaluate)
app.command()(experiment)
app.command()(enroll)
app.command()(forget)
app.command()(compare)
app.command()(average)
app.command()(morph)
app.command()(swap)
app.command()(amplify)
app.command()(anonymize)
app.add_typer(models.app, name="models")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"mien {__version__}")
        raise typer.Exit


@app.callback()
def _mien(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn faces in photos, videos and webcams into signals."""


def main() -> None:
    """Run the command. An error with a cause outside mien is a message, not a traceback."""
    cv2.setNumThreads(1)  # The pipeline's own threads already fill the cores.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Drafts are removed.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A label may be in any script.
    try:
        app(prog_name="mien")
    except MienError as error:
        print_error(error)
        sys.exit(2 if isinstance(error, SettingsError) else 1)
