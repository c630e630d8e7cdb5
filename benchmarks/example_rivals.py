"""Runs autoscraper or mlscraper on one page, for `examples.py`: JSON with `html` and `example` in, rows out.

It imports nothing of listcrawl, so that the two can live in an environment of their own:
pip install autoscraper==1.1.14 mlscraper==1.0.0rc3 beautifulsoup4==4.12.3
(With a later Beautiful Soup, autoscraper finds nothing.)
"""

import json
import resource
import sys
from collections import Counter
from itertools import zip_longest

SECONDS = 5


def autoscraper(html: str, example: list[str]) -> list[list[str | None]]:
    """It gives several lists for each cell. Those of the length that most cells have are put side by side."""
    from autoscraper import AutoScraper

    scraper = AutoScraper()
    scraper.build(html=html, wanted_dict={f"c{k}": [cell] for k, cell in enumerate(example)})
    found = scraper.get_result_similar(html=html, grouped=True, unique=False, keep_blank=True)
    columns: dict[str, list[list[str]]] = {}
    for rule in scraper.stack_list:
        columns.setdefault(rule["alias"], []).append(found.get(rule["stack_id"], []))
    lengths = Counter(length for lists in columns.values() for length in {len(one) for one in lists if one[1:]})
    usual = max(lengths, key=lambda length: (lengths[length], length), default=1)
    chosen = [min(lists, key=lambda one: abs(len(one) - usual)) for lists in columns.values()]
    return [list(row) for row in zip_longest(*chosen)]


def mlscraper(html: str, example: list[str]) -> list[list[str | None]]:
    """It learns a list only from all its rows, so it learns one record, whose selectors are used throughout."""
    from mlscraper.html import Page
    from mlscraper.samples import Sample, TrainingSet
    from mlscraper.training import train_scraper

    page, samples = Page(html), TrainingSet()
    samples.add_sample(Sample(page, {f"c{k}": cell for k, cell in enumerate(example)}))
    fields = train_scraper(samples).scraper_per_key.values()
    columns = [[field.extractor.extract(node) for node in field.selector.select_all(page)] for field in fields]
    return [list(row) for row in zip_longest(*columns)]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    json.dump({"autoscraper": autoscraper, "mlscraper": mlscraper}[sys.argv[1]](**json.load(sys.stdin)), sys.stdout)
