"""The entry point. A command's module is imported only when that command runs, to keep start-up short."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click
from click.exceptions import NoArgsIsHelpError

from listcrawl.core.errors import ListcrawlError, UsageError
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.version import __version__

COMMANDS = (
    *("demo", "extract", "learn", "crawl", "collect"),
    *("show", "query", "export", "report", "compact"),
    *("index", "label", "evaluate"),
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"listcrawl.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="listcrawl")
def cli() -> None:
    """Turn the records written as HTML lists into named, typed tables."""


def main() -> None:
    """Exit with 0 when done, 1 after a failure and 2 after wrong usage, with one line that names the cause."""
    # The matrices are tiny: more threads would only lengthen start-up and take cores from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        sys.exit(cli(prog_name="listcrawl", standalone_mode=False))
    except NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        _fail("interrupted", 1)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (ListcrawlError, OSError) as error:
        _fail(_describe(error), 2 if isinstance(error, UsageError) else 1)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"listcrawl: {for_terminal(message)}", err=True)
    _drop_unwritable_output()
    sys.exit(status)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _drop_unwritable_output() -> None:
    """Python flushes standard output as it exits, and would report a full disk a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
