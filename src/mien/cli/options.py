"""Give a command the analyzer's settings as options, from their one declaration."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

import typer

from mien.core.settings import Settings

Start = Annotated[float | None, typer.Option(metavar="SECONDS", help="Begin videos here.")]
End = Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop at this time.")]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `settings` parameter, a dict of keywords, with an option for each."""
    own = [one for one in inspect.signature(command).parameters.values() if one.name != "settings"]
    added = [_parameter(setting) for setting in fields(Settings)]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        settings = {parameter.name: arguments.pop(parameter.name) for parameter in added}
        command(settings=settings, **arguments)

    run.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return run


def _parameter(setting: Any) -> inspect.Parameter:
    kind = setting.metadata["kind"]
    name = setting.metadata["option"] or setting.name.replace("_", "-")
    flag = f"--{name}" + (f"/--no-{name}" if setting.default is True else "")
    option = typer.Option(
        flag,
        help=setting.metadata["about"],
        metavar=setting.metadata["placeholder"],
        rich_help_panel="How faces are looked at",
    )
    annotation = Annotated[kind if kind is bool else kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=setting.default, annotation=annotation
    )
