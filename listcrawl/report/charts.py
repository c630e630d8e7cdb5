"""The report's charts, as the bars that its template draws in SVG."""

from collections.abc import Iterable
from itertools import islice, pairwise
from typing import NamedTuple

from listcrawl.dataset.summary import CONFIDENCE_STEPS, SIZE_STEPS, Counts, Summary

_BARS = 7
_MOST_FATES = 12
_LABEL_LENGTH = 60


class Bar(NamedTuple):
    """`length` is a percentage of the chart's longest bar."""

    label: str
    amount: int
    length: float

    @property
    def brief(self) -> str:
        """`840`, `8.4k`, `84k`: short enough to stand over a narrow bar."""
        scale, letter = (10**6, "M") if self.amount >= 10**6 else (1000, "k")
        value = self.amount / scale
        return str(self.amount) if value < 1 else f"{value:.{1 if value < 10 else 0}f}{letter}"


class Chart(NamedTuple):
    """A histogram's bars stand upright. The others lie flat, beside their labels."""

    title: str
    unit: str
    bars: list[Bar]
    is_histogram: bool = False


def charts_of(summary: Summary) -> list[Chart]:
    """The charts that have anything to show."""
    tenths = [f"{step / CONFIDENCE_STEPS:.1f}".removeprefix("0") for step in range(CONFIDENCE_STEPS)]
    sizes = [f"{low}–{high - 1}" for low, high in pairwise(SIZE_STEPS)]
    fates = {"kept as tables": summary.tables, **summary.rejections} if summary.lists else {}
    charts = [
        _ranking("What became of the lists", "lists", fates, _MOST_FATES),
        _ranking("Commonest columns", "columns", summary.columns),
        _ranking("Commonest sections", "tables", summary.sections),
        Chart("Confidence", "tables", _bars(zip(tenths, summary.confidences, strict=True)), True),
        _ranking("Languages", "tables", summary.languages),
        _ranking("Forms", "tables", summary.forms if len(summary.forms) > 1 else {}),
        _ranking("Concepts", "columns", summary.concepts),
        _ranking("Evidence for the names", "columns", summary.evidence, len(summary.evidence)),
        Chart(
            "Rows in a table", "tables", _bars(zip([*sizes, f"{SIZE_STEPS[-1]}+"], summary.sizes, strict=True)), True
        ),
    ]
    return [chart for chart in charts if any(bar.amount for bar in chart.bars)]


def _ranking(title: str, unit: str, counts: Counts, most: int = _BARS) -> Chart:
    return Chart(title, unit, _bars(islice(counts.items(), most)))


def _bars(counts: Iterable[tuple[str, int]]) -> list[Bar]:
    pairs = list(counts)
    longest = max((count for _, count in pairs), default=0) or 1
    return [
        Bar(label[:_LABEL_LENGTH], count, round(max(100 * count / longest, 1), 1) if count else 0)
        for label, count in pairs
    ]
