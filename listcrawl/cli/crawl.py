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
    Each also takes max_tables=N and max_pages=N. By default wikipedia_random
    stops at 50 tables and site at 1,000 pages; 0 lifts a limit.

    \b
    Settings (-s, or the environment):
      LISTCRAWL_OUTPUT    the dataset's folder (output)
      LISTCRAWL_CONTACT   your e-mail address or web page, for the User-Agent
      LISTCRAWL_WORKERS   worker processes for wt10g (one for each core)
      LISTCRAWL_ARCHIVE   1 to keep fetched pages as WARC too
      LISTCRAWL_MAX_LOST  fail if a larger share of the pages is lost (0.5)
      LISTCRAWL_PATIENCE  seconds to wait for a host that is failing (600)
    The options of `listcrawl extract` are settings too: LISTCRAWL_MIN_ROWS.

    \b
    Example:
      listcrawl crawl wikipedia_random -a lang=en -s LISTCRAWL_CONTACT=YOUR_EMAIL
    """
    from scrapy.cmdline import execute
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule("listcrawl.settings")
    execute(["listcrawl", "crawl", *arguments], settings)
