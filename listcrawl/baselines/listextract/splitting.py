"""The greedy split of a run of words into fields."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from listcrawl.baselines.listextract.lines import Field, Line, Run

LONGEST_CANDIDATE = 12
"""In words. Of longer runs, only those from one delimiter to the next are tried, so time is linear in a row's words."""


def split_words(
    line: Line, words: Run, quality: Callable[[Field], float], limit: int | None = None, count_gaps: bool = True
) -> list[Field]:
    """Take the best candidate, drop those that overlap it, and repeat. There will be at most `limit` fields."""

    def rank(run: Run) -> tuple[float, bool, int]:
        """Of equals, one with no delimiter inside goes first, and then the longer."""
        return -quality(line.field(run)), any(line.delimiters[run.start + 1 : run.stop]), -run.length

    ranked = sorted(_candidates(line, words), key=rank)
    chosen, gaps = _choose(ranked, words, limit or words.length, count_gaps)
    return [line.field(run) for run in (sorted(chosen + gaps) if count_gaps else _stretched(chosen, words))]


def _candidates(line: Line, words: Run) -> Iterator[Run]:
    for start in range(words.start, words.stop):
        for stop in range(start + 1, min(start + LONGEST_CANDIDATE, words.stop) + 1):
            yield Run(start, stop)
    cuts = [words.start, *(word for word in range(words.start + 1, words.stop) if line.delimiters[word]), words.stop]
    yield from (Run(start, stop) for start, stop in pairwise(cuts) if stop - start > LONGEST_CANDIDATE)


def _choose(ranked: list[Run], words: Run, limit: int, count_gaps: bool) -> tuple[list[Run], list[Run]]:
    """The runs chosen, and the gaps that they leave."""
    chosen: list[Run] = []
    gaps = [words]
    for run in ranked:
        if gap := next((gap for gap in gaps if gap.start <= run.start and run.stop <= gap.stop), None):
            rest = [part for part in (Run(gap.start, run.start), Run(run.stop, gap.stop)) if part.length]
            if len(chosen) + 1 + count_gaps * (len(gaps) - 1 + len(rest)) <= limit:
                chosen.append(run)
                gaps.remove(gap)
                gaps += rest
    return chosen, gaps


def _stretched(chosen: list[Run], words: Run) -> list[Run]:
    """With no field kept free for them, the words left over join the field before them."""
    cuts = [words.start, *sorted(run.start for run in chosen)[1:], words.stop]
    return [Run(*pair) for pair in pairwise(cuts)]
