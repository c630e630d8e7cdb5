"""One HTML file about a dataset, which needs nothing else and loads nothing else."""

from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
from markupsafe import Markup

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.version import __version__
from listcrawl.dataset.destination import local_target, staged_file
from listcrawl.dataset.reader import Dataset
from listcrawl.dataset.summary import summarize
from listcrawl.report.charts import charts_of
from listcrawl.report.sample import sample_of

MAX_SAMPLE_BYTES = 8_000_000
_MARK = b'<meta name="generator" content="listcrawl '
_RUNS = 10


def write_report(dataset: Dataset, output: str, overwrite: bool = False) -> int:
    """Write the report, and return the number of tables in its sample. Only an earlier report is replaced unasked."""
    target = local_target(output, dataset.storage)
    if target.is_dir():
        raise ListcrawlError(f"{output} is a folder; name a file, such as {Path(output, 'report.html')}")
    if not overwrite and not _is_replaceable(target):
        raise ListcrawlError(f"{output} exists and is not a listcrawl report; --overwrite replaces it")
    templates = _templates()
    cards = _cards(dataset, templates.get_template("card.html"))
    page = templates.get_template("report.html").render(_context(dataset), cards=cards)
    with staged_file(target) as staging:
        staging.write_bytes(page.encode("utf-8", "replace"))
    return len(cards)


def _is_replaceable(target: Path) -> bool:
    if not target.exists():
        return True
    with target.open("rb") as file:
        head = file.read(500)
    return not head or _MARK in head


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = "{:,}".format
    return templates


def _printable(value: object) -> object:
    """A change of writing direction in a page's text would turn the report's own words around too."""
    return "" if value is None else for_terminal(value) if type(value) is str else value


def _cards(dataset: Dataset, template: jinja2.Template) -> list[Markup]:
    """The sample comes in random order, so it is still a fair one where the limit on its size cuts it short."""
    cards, size = [], 0
    for table in sample_of(dataset):
        card = template.render(table=table)
        size += len(card.encode("utf-8", "replace"))
        if size > MAX_SAMPLE_BYTES:
            break
        cards.append((table.order, Markup(card)))
    return [card for _, card in sorted(cards)]


def _context(dataset: Dataset) -> dict[str, Any]:
    summary, style, script = summarize(dataset), _asset("report.css"), _asset("report.js")
    return {
        # Reports get passed around, so the rest of the path stays out.
        "name": PurePosixPath(dataset.storage.folder.root).name,
        "version": __version__,
        "made_on": datetime.now(UTC).date().isoformat(),
        "summary": summary,
        "runs": summary.runs[::-1][:_RUNS],
        "charts": charts_of(summary),
        "style": Markup(style),
        "script": Markup(script),
        "policy": f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:",
    }


def _asset(name: str) -> str:
    return (files(__name__) / "templates" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
