"""`listcrawl learn`: writes a recipe."""

from pathlib import Path

import click

from listcrawl.cli.examples import example_options, read_examples
from listcrawl.cli.extract import pages_of
from listcrawl.cli.options import extraction_options
from listcrawl.core.errors import UsageError
from listcrawl.core.options import Options
from listcrawl.core.pipeline import learn_recipe
from listcrawl.core.text.misfits import misfit_note
from listcrawl.search import open_lookups
from listcrawl.terminal import print_table, say, warnings_as_lines


@click.command("learn", short_help="Make a recipe that reads one table from like pages.")
@click.argument("source", metavar="INPUT")
@example_options(required=True)
@click.option("--output", required=True, metavar="FILE", help="The recipe's file, such as films.json.")
@extraction_options("forms", "group", "select", "match")
def command(source: str, examples: str, delimiter: str | None, output: str, options: Options) -> None:
    """Find the examples on a page, print their table, and write a recipe for `--recipe`.

    INPUT is whatever `extract` takes. The first page that has all the examples is used.
    """
    if Path(output).resolve() in (Path(source).resolve(), Path(examples).resolve()):
        raise UsageError(f"{output} is an input; the recipe needs a file of its own")
    with warnings_as_lines():
        given = read_examples(examples, delimiter)
        recipe, extraction = learn_recipe(pages_of([source]), given, options, open_lookups(options))
    recipe.save(output)
    print_table(extraction.tables[0])
    if note := misfit_note(extraction.rejections):
        say(f"listcrawl: {note}; add such a row to the examples if it is wanted")
    say(f"Wrote {output}. Read like pages with --recipe {output}")
