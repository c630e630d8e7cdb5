import re

import pytest

from listcrawl.core.label import label_tables
from listcrawl.core.lookups import NO_LOOKUPS
from listcrawl.core.model import CandidateList, Column, Extraction, PageEvidence, PageInfo, Row, Table
from listcrawl.core.options import Options
from listcrawl.core.segment.prefixes import without_prefixes


def _row(marked):
    cells = re.finditer(r"\{(.*?)\}", marked)
    spans = [(cell.start(1) - 2 * k - 1, cell.end(1) - 2 * k - 1) if cell[1] else None for k, cell in enumerate(cells)]
    return Row(re.sub("[{}]", "", marked)), tuple(spans)


@pytest.fixture
def label():
    """Names a list whose cells are written in braces, so that no segmenter has a say."""

    def run(lines, heading=None, language="en", labeller="auto", evidence=None, lookups=NO_LOOKUPS, **surroundings):
        rows, cells = zip(*map(_row, lines), strict=True)
        page = PageInfo("page", "1", "test", language=language)
        candidate = CandidateList(0, rows, (heading,) if heading else (), **surroundings)
        columns = [Column(f"column_{k + 1}") for k in range(len(cells[0]))]
        tables = (without_prefixes(Table(page, candidate, cells, columns, "test")),)
        extraction = Extraction(page, tables=tables, evidence=evidence or PageEvidence())
        return label_tables(extraction, Options(labeller=labeller), lookups).tables[0]

    return run
