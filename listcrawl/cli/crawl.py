"""`listcrawl crawl`."""

import click


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="SPIDER [-a NAME=VALUE]... [-s NAME=VALUE]...")
def command(arguments: tuple[str, ...]) -> None:
    """Run a spider, as `scrapy crawl` does, from any folder.

    \b
    Spiders and their arguments (-a):
      wikipedia_random  lang=pt, wiki=URL, via=api|link
      wt10g             path=PATH, order=sequential|random, seed=N
      site              url=URL, follow=REGEX, queries=FILE
    Each also takes max_tables=N and max_pages=N. Only wikipedia_random has a
    limit by default, of 50 tables, and 0 lifts it.

    \b
    Settings (-s, or the environment):
      LISTCRAWL_OUTPUT    the dataset's folder (output)
      LISTCRAWL_CONTACT   your e-mail address or web page, for the User-Agent
      LISTCRAWL_WORKERS   worker processes for wt10g (one for each core)
      LISTCRAWL_ARCHIVE   1 to keep fetched pages as WARC too
      LISTCRAWL_MAX_LOST  fail if a larger share of the pages is lost (0.5)
    The options of `listcrawl extract` are settings too: LISTCRAWL_MIN_ROWS.

    \b
    Example:
      listcrawl crawl wikipedia_random -a lang=en -s LISTCRAWL_CONTACT=you@example.org
    """
    from scrapy.cmdline import execute
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule("listcrawl.settings")
    execute(["listcrawl", "crawl", *arguments], settings)
