"""The flags with which `query` and `export` choose tables."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Callback = Callable[..., Any]

all_revisions_flag = click.option("--all-revisions", is_flag=True, help="Include earlier revisions of the pages.")
_FLAGS = (
    click.option(
        "--keyword",
        "-k",
        "keywords",
        multiple=True,
        metavar="WORDS",
        help="A word or phrase that must be in the list, its headings or its page's title. Repeat it for several.",
    ),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=0.0,
        metavar="P",
        help="Leave out tables that are less likely than this to be right.",
    ),
    click.option("--language", metavar="CODE", help="Only pages in this language, such as pt."),
    all_revisions_flag,
)


def filter_flags(command: Callback) -> Callback:
    """Give a command the flags, and pass it `filters` and `all_revisions`."""

    @wraps(command)
    def with_filters(keywords: tuple[str, ...], min_confidence: float, language: str | None, **arguments: Any) -> Any:
        from listcrawl.query.filters import Filters

        return command(filters=Filters(keywords, min_confidence, language), **arguments)

    decorated: Callback = with_filters
    for flag in reversed(_FLAGS):
        decorated = flag(decorated)
    return decorated
