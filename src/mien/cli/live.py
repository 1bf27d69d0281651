"""`mien live` and `mien cameras`."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from mien.cli.messages import readable
from mien.cli.options import End, with_settings
from mien.cli.stopping import on_stop_signal
from mien.core.atomic import InputGuard
from mien.core.errors import SettingsError
from mien.core.settings import Settings
from mien.media.cameras import USUAL_SIZE, list_cameras
from mien.media.live import Live
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.stages import chosen_measures

# A port, an IP address, or a host with a port. Anything else after --osc is the source.
_ADDRESS = re.compile(r"\d{3,}|localhost|\d+(\.\d+){3}|\[[\da-f:]+\]|[^/\\]*:\d+", re.IGNORECASE)


class LiveCommand(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names = [word.partition("=")[0].replace("--output", "-o") for word in args]
        if twice := [name for name in ("--osc", "--vmc", "-o") if names.count(name) > 1]:
            raise SettingsError(f"{twice[0]} can be given only once")
        filled = [
            f"{word}=localhost"
            if word in ("--osc", "--vmc") and not _ADDRESS.fullmatch(following)
            else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def _address(about: str) -> Any:
    return typer.Option(metavar="[HOST:PORT]", help=about)


@with_settings
def live(
    *,
    source: Annotated[
        str, typer.Argument(metavar="[SOURCE]", help="A camera's number, a stream's URL or a file.")
    ] = "0",
    osc: Annotated[
        str | None, _address("Send FaceOSC and /mien, to localhost:8338. Or --osc=HOST.")
    ] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Add FaceOSC's /raw points.")] = False,
    vmc: Annotated[str | None, _address("Drive an avatar, at localhost:39539.")] = None,
    lsl: Annotated[bool, typer.Option("--lsl", help="Offer LSL streams to this machine.")] = False,
    lsl_network: Annotated[
        bool, typer.Option("--lsl-network", help="Offer LSL streams to the whole network.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Record: .csv, .parquet or .jsonl.")
    ] = None,
    size: Annotated[
        str, typer.Option(metavar="WIDTHxHEIGHT", help="What to ask of a camera.")
    ] = "{}x{}".format(*USUAL_SIZE),
    end: End = None,
    settings: dict[str, Any],
) -> None:
    """Stream the faces that a camera sees, until Ctrl-C."""
    from mien.cli.status_line import StatusLine
    from mien.outputs.streaming.lsl import LslSink
    from mien.outputs.streaming.osc import OscSink
    from mien.outputs.streaming.vmc import VmcSink
    from mien.workflows.live import run_live

    if raw and osc is None:
        raise SettingsError("--raw adds to --osc, so give that too")
    feed = Live(int(source) if source.strip().isdecimal() else source, _size(size))
    if vmc is not None:
        if not Settings(**settings).has_irises:
            raise SettingsError("--vmc needs the blendshapes, which only the mesh tracker gives")
        settings["measure"] = [*chosen_measures(Settings(**settings)), *VmcSink.measures]
    analyzer = Analyzer(**settings)
    with on_stop_signal(feed.stop), ExitStack() as stack:
        senders: dict[str, Any] = {}
        if osc is not None:
            senders["OSC"] = stack.enter_context(OscSink(osc, raw=raw))
        if vmc is not None:
            senders["VMC"] = stack.enter_context(VmcSink(vmc))
        if lsl or lsl_network:
            senders["LSL"] = stack.enter_context(LslSink(network=lsl_network))
        table = None
        if output:
            from mien.outputs.live_table import LiveTable

            InputGuard([source, *analyzer.settings.files]).check(output)
            table = stack.enter_context(LiveTable(output, analyzer.fields, analyzer.describe()))
        places = [f"{kind} ({sender.address})" for kind, sender in senders.items()]
        line = stack.enter_context(StatusLine(feed.name, places + [str(output)] * bool(output)))
        status = run_live(analyzer, feed, list(senders.values()), table, end, line.show)
    for kept in table.kept if table else ():
        typer.echo(readable(f"An earlier recording is kept as {kept}"))
    name = output if status.frames and output else feed.name
    typer.echo(readable(f"{name}: {status.frames:,} frames, {status.dropped:,} dropped"))


def cameras() -> None:
    """List the cameras, with the numbers that `mien live` takes."""
    lines = [f"{number}  {name}" for number, name in list_cameras().items()]
    typer.echo(readable("\n".join(lines) or "No camera is connected."))


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*([1-9]\d{1,3})\D+([1-9]\d{1,3})\s*", text)):
        raise SettingsError(f"size must be a width and a height, such as 1280x720, not {text!r}")
    return int(sides[1]), int(sides[2])
