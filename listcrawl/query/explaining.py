"""Why a query found nothing, and what the dataset has instead."""

from collections import Counter
from difflib import get_close_matches

from listcrawl.dataset.reader import Dataset
from listcrawl.query.filters import Filters
from listcrawl.query.finding import Search
from listcrawl.query.matching import NUMBERING, YEAR_OF_PAGE

_EXAMPLES = 8
_CANDIDATES = 2000


def explain_no_match(search: Search) -> str:
    """One line about the first step at which nothing was left."""
    dataset = search.dataset
    if not dataset.has_tables():
        return dataset.explain_emptiness()
    if not dataset.count("passed"):
        return _explain_tests(search)
    if not (found := dataset.count("found")):
        return _explain_columns(search)
    if search.statement.condition:
        condition = search.statement.condition.sql("duckdb")
        return f"no match: no row of the tables found ({found:,}) meets `{condition}`{_after_offset(search)}"
    return f"no match: the tables found ({found:,}) have no such row{_after_offset(search)}"


def _after_offset(search: Search) -> str:
    return f" after the first {search.statement.offset:,}" if search.statement.offset else ""


def _explain_tests(search: Search) -> str:
    dataset, wanted = search.dataset, list(search.tests)
    failed = next((words for words, test in search.tests.items() if not dataset.count(f"tables WHERE {test}")), None)
    if failed is None:
        return f"no match: no table {' and '.join(wanted)}; try without one of these"
    if search.statement.topics and failed == wanted[0]:
        headings = _commonest(dataset, "unnest(section)")
        return f"no match: no table {failed}{_offer(search.statement.topics[0], headings, 'headings')}"
    if failed in Filters(min_confidence=search.filters.min_confidence).tests():
        best = dataset.fetch("SELECT max(confidence) FROM tables")[0][0]
        hint = "the baseline segmenters give none" if best is None else f"the highest is {best:.3f}"
        return f"no match: no table {failed}; {hint}"
    if failed in Filters(language=search.filters.language).tests():
        return f"no match: no table {failed}{_offer('', _commonest(dataset, 'language'), 'languages')}"
    return f"no match: no table {failed}"


def _explain_columns(search: Search) -> str:
    names: Counter[str] = Counter()
    for headers, count in search.shape_counts.items():
        names.update({header.name: count for header in headers if header not in (NUMBERING, YEAR_OF_PAGE)})
    commonest = [name for name, _ in names.most_common(_CANDIDATES)]
    among = f"none of the tables searched ({search.dataset.count('passed'):,}) has"
    missing = next((word for word in search.required if not search.matches[word]), None)
    if missing is None:
        counts = ", ".join(f"{search.matches[word]:,} have {word}" for word in search.required)
        return f"no match: {among} all these columns together ({counts}); select fewer"
    is_compared = missing in search.statement.compared[1:] and f'"{missing}"' in str(search.statement.condition)
    hint = ". A text goes in single quotes" if is_compared else ""
    return f"no match: {among} a column {missing!r}{_offer(missing, commonest, 'columns')}{hint}"


def _commonest(dataset: Dataset, expression: str) -> list[str]:
    found = dataset.fetch(f"""
        SELECT value FROM (SELECT {expression} AS value FROM tables) WHERE value NOTNULL
        GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {_CANDIDATES}
    """)
    return [value for (value,) in found]


def _offer(word: str, commonest: list[str], kind: str) -> str:
    close = get_close_matches(word.lower(), [text.lower() for text in commonest], n=1, cutoff=0.75)
    guess = f" (did you mean {close[0]!r}?)" if close else ""
    return f"{guess}; the commonest {kind} are {', '.join(commonest[:_EXAMPLES])}" if commonest else ""
