"""`mien studio` and `mien record`."""

import re
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mien.cli.messages import readable
from mien.cli.options import with_settings
from mien.cli.stopping import on_stop_signal

if TYPE_CHECKING:
    from mien.studio.session import Session

Port = Annotated[
    int,
    typer.Option(
        metavar="N", min=0, max=65535, show_default=False, help="If not given, a free one."
    ),
]
Browser = Annotated[bool, typer.Option(help="Open the page in the browser.")]


@with_settings
def studio(
    *,
    folder: Annotated[
        Path, typer.Option(metavar="DIR", help="Where taught gestures and recordings are saved.")
    ] = Path("mien-studio"),
    port: Port = 0,
    browser: Browser = True,
    settings: dict[str, Any],
) -> None:
    """See your face measured in the browser; teach, enrol, record and send OSC."""
    from mien.studio.studio_session import StudioSession

    session = StudioSession(folder, **settings)
    _serve(session, port, browser)
    for path in session.downloads():
        typer.echo(readable(f"Saved {path}"))
    if names := session.guests.names:
        if session.guests.file:
            typer.echo(readable(f"{session.guests.file}: it holds {len(names):,}"))
        else:
            typer.echo(readable(f"Not stored, and now forgotten: {', '.join(names)}"))


@with_settings
def record(
    *,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or a capture to go on with.")
    ],
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="What to ask for. If not given, eleven face shapes."),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Pictures of each label. If not given, 20.")
    ] = None,
    port: Port = 0,
    browser: Browser = True,
    settings: dict[str, Any],
) -> None:
    """Lead people through a set of labels in the browser, and save pictures to train on."""
    from mien.studio.capture_session import CaptureSession
    from mien.workflows.capture import Capture

    wanted = re.split("[,;]", ",".join(labels)) if labels else None
    with Capture(folder, wanted, samples) as capture:
        _serve(CaptureSession(capture, **settings), port, browser)
        people = capture.participants
        complete = sum(capture.done(id) == capture.labels for id in people)
    typer.echo(readable(f"{folder}: {complete} of {len(people)} participants are complete"))


def _serve(session: "Session", port: int, browser: bool) -> None:
    """Until Ctrl-C or a closed terminal. A second Ctrl-C cannot cut the saving short."""
    import webbrowser

    from mien.studio.server import serving

    asked: list[bool] = []
    with on_stop_signal(lambda: asked.append(True)), serving(session, port) as address:
        typer.echo(f"The page is at {address}\nPress Ctrl-C to stop.")
        if browser:  # With some browsers, opening lasts until they quit.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while not asked:
            time.sleep(0.1)
