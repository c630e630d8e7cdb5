"""The extraction options as flags."""

from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from typing import Any

import click

from listcrawl.core.options import Options, setting_name

Callback = Callable[..., Any]
_METAVARS = {
    "index": "DIR",
    "search-wiki": "URL",
    "forms": "FORMS",
    "select": "CSS",
    "match": "REGEX",
    "recipe": "FILE",
}


def extraction_options(*only: str) -> Callable[[Callback], Callback]:
    """Give a command a flag for each option (or only those named), and pass it the result as `options`."""
    chosen = [option for option in fields(Options) if not only or option.name in only]

    def decorate(command: Callback) -> Callback:
        @wraps(command)
        def with_options(**arguments: Any) -> Any:
            options = Options.of(**{option.name: arguments.pop(option.name) for option in chosen})
            return command(options=options, **arguments)

        decorated: Callback = with_options
        for option in reversed(chosen):
            decorated = _flag(option)(decorated)
        return decorated

    return decorate


def _flag(option: Field[Any]) -> Callable[[Callback], Callback]:
    name, kind, choices = option.name.replace("_", "-"), option.metadata["kind"], option.metadata["choices"]
    return click.option(
        f"--{name}/--no-{name}" if kind is bool else f"--{name}",
        type=click.Choice(choices) if choices else kind,
        metavar=_METAVARS.get(name),
        default=option.default,
        envvar=setting_name(option.name),
        show_default=bool(option.default),
        help=option.metadata["help"],
    )
