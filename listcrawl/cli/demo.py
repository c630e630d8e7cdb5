"""`listcrawl demo`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from listcrawl.terminal import print_table, say


@click.command()
def command() -> None:
    """Crawl a bundled sample wiki and shop, with no network, and show their tables.

    The dataset goes to demo-output, in place of an earlier demo's. LISTCRAWL_ settings are ignored.
    """
    from listcrawl.demo.output import empty_folder, mark
    from listcrawl.demo.wiki import SHOP, sample_wiki

    folder = empty_folder()
    try:
        with sample_wiki() as wiki:
            say(f"Crawling a sample wiki at {wiki} with the spider wikipedia_random.")
            status = _crawl(folder, "wikipedia_random", f"wiki={wiki}")
            if not status:
                say(f"Reading a sample shop at {wiki}{SHOP} with the spider site.")
                status = _crawl(folder, "site", f"url={wiki}{SHOP}", "follow=page=")
    finally:
        mark(folder)
    if status:
        sys.exit(1)
    say("")
    _show_tables(folder)
    _suggest(folder)


def _crawl(folder: Path, spider: str, *arguments: str) -> int:
    """The command that a user would run, in a process that has none of the user's settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LISTCRAWL_")}
    settings = {"LISTCRAWL_OUTPUT": folder, "HTTPPROXY_ENABLED": False}
    crawl = [
        "crawl",
        spider,
        *(f"-a{argument}" for argument in arguments),
        *(f"--set={name}={value}" for name, value in settings.items()),
    ]
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    return subprocess.run([sys.executable, "-P", "-m", "listcrawl", *crawl], env=environment, check=False).returncode


def _show_tables(folder: Path) -> None:
    from listcrawl.dataset.records import table_from_record
    from listcrawl.dataset.storage import Storage

    parts = (batch.tables for batch in Storage(folder).batches())
    records = (record for part in parts for some in part.read() for record in some.to_pylist())
    for record in sorted(records, key=lambda record: (record["language"], record["page_title"], record["list_index"])):
        print_table(table_from_record(record))
    sys.stdout.flush()


def _suggest(folder: Path) -> None:
    program, dataset = _program(), shlex.quote(str(folder))
    say("Try next:")
    say(f'  {program} query {dataset} "select year, title from filmografia"')
    say(f"  {program} export {dataset} demo-tables --format csv")
    say(f"  {program} report {dataset} --output demo-report.html")
    say("Then crawl Wikipedia itself:")
    say(f"  {program} crawl wikipedia_random -s LISTCRAWL_CONTACT=YOUR_EMAIL")


def _program() -> str:
    """How this user can call us: after `make demo`, the virtual environment is not on the PATH."""
    if shutil.which("listcrawl"):
        return "listcrawl"
    script = Path(sys.executable).with_name("listcrawl")
    if not script.exists():
        return f"{shlex.quote(sys.executable)} -m listcrawl"
    return shlex.quote(str(script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script))
