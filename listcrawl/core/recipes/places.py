"""How well a block stands where a recipe's table does. Its position on the page never counts."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from listcrawl.core.find.cards.search import ASIDE_HEADING
from listcrawl.core.group.joining import seat_of
from listcrawl.core.recipe import Recipe, Where
from listcrawl.core.recipes.blocks import Block, Parts, context_depth, context_text, is_context

ELSEWHERE, POSSIBLE, LIKELY, NAMED = range(4)
_WORD = re.compile(r"[^\W\d_]+")
_NEAREST, _MOST_OTHERS, _LONGEST_ASIDE = 12, 30, 60
_LAYOUT = """
    content main container wrapper wrap list lists row col column columns section body page mw parser output entry post
    article block inner text div item items flex grid box md sm lg xl ltr rich is layout wp
"""
_LAYOUT_WORDS = frozenset(_LAYOUT.split())


class Standing(NamedTuple):
    rank: int
    likeness: float
    """Of the elements around the block, from 0 to 2."""

    @property
    def is_its_place(self) -> bool:
        """Whether rows that stand so and do not fit are a sign that the site has changed."""
        return self.rank == NAMED or (self.rank == LIKELY and self.likeness > 1)

    def equals(self, best: "Standing") -> bool:
        return self.rank == best.rank and self.likeness >= best.likeness - 0.2

    def shares_heading(self, best: "Standing") -> bool:
        """Whether both are under the recipe's heading, and differ only in the elements around them."""
        return self.rank == best.rank == NAMED and self.likeness > best.likeness - 0.9


class Places:
    """Headings are compared without their numbers, and without the words of the page's title."""

    def __init__(self, title: str | None, blocks: Sequence[Block]) -> None:
        tops = (h.text for block in blocks for h in seat_of(block.candidate).headings if h.level == 1)
        self._title = frozenset(_WORD.findall(" ".join([title or "", *dict.fromkeys(tops)]).casefold()))
        self._blocks = blocks

    def standing(self, block: Block, recipe: Recipe) -> tuple[Standing, Block]:
        """The block comes back with only the rows under the recipe's heading, if grouping has joined it to others."""
        where, above = recipe.where, _above(block, context_depth(recipe))
        around = set(block.candidate.ancestry[:_NEAREST])
        is_marked, is_misplaced = not around.isdisjoint(where.own_words), _is_aside(block) and not where.aside
        # The holders of one table's cards often differ by a class or two.
        compared = set(where.inside) if recipe.rows.form == "cards" else around | set(where.inside)
        likeness = len(around & set(where.inside)) / max(len(compared), 1) + is_marked - is_misplaced
        if where.label and (labelled := self._under(block, [where.label])):
            block, likeness = labelled, likeness + 1
        elif where.label and _label(block, above) and not is_marked:
            return Standing(ELSEWHERE, likeness), block
        if named := self._under(block, where.headings, where.not_under):
            return Standing(NAMED, likeness), named
        heading = above[-1] if above and self._masked(above[-1]) else ""
        if _is_further(heading) or (not is_marked and (is_misplaced or self._is_any(heading, where.not_under))):
            return Standing(ELSEWHERE, likeness), block
        kept = [k for k, parts in enumerate(block.rows) if not self._has_context(parts, where.not_under)]
        standing = Standing(
            self._rank(recipe, is_marked, heading), likeness - 0.5 * bool(heading and not where.any_heading)
        )
        return (standing, block.only(kept)) if kept else (Standing(ELSEWHERE, likeness), block)

    def is_open(self, block: Block, recipe: Recipe) -> bool:
        """Whether the block's heading is none that the recipe knows as another table's."""
        return not any(self._is_any(heading, recipe.where.not_under) for heading in block.above[-1:])

    def where(self, chosen: Sequence[Block], depth: int, rivals: Iterable[Block]) -> Where:
        """What tells the chosen blocks from the others. `rivals` are those whose rows fit the examples too."""
        first, indexes = chosen[0], {block.candidate.index for block in chosen}
        others = [block for block in self._blocks if block.candidate.index not in indexes]
        own = {text for block in chosen for text in block.above}
        not_under = dict.fromkeys(block.above[-1] for block in rivals if block.above and block.above[-1] not in own)
        trails = [_above(block, depth) for block in chosen]
        shared = tuple(each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*trails, strict=False)))
        is_spread = len(set(trails)) > 1
        headings, label = list(shared[-1:]), _label(first, shared)
        if is_spread and first.candidate.form != "cards":
            headings, label = [trail[-1] for trail in trails if trail], None
        elif label and (outer := [text for text in shared if text in first.candidate.section and self._masked(text)]):
            headings = outer[-1:]
        is_inherited = bool(headings) and _is_inherited(headings[0], first, others)
        kept = [text for text in headings if self._masked(text) or (not_under and not _is_top(text, first))]
        return Where(
            () if is_inherited else tuple(dict.fromkeys(kept)),
            tuple(not_under)[:_MOST_OTHERS],
            _shared([_own_words(block, others) for block in chosen[:_MOST_OTHERS]]),
            _shared([block.candidate.ancestry[:_NEAREST] for block in chosen]),
            label if label not in headings else None,
            any_heading=is_inherited or (is_spread and not kept),
            aside=_is_aside(first),
        )

    def _rank(self, recipe: Recipe, is_marked: bool, heading: str) -> int:
        """Of a block that is not under the recipe's heading.

        The sections of a page often share their classes, so text rows under another heading need a further sign.
        """
        where, words = recipe.where, _WORD.findall(heading.casefold())
        if not where.headings:
            return LIKELY if is_marked or not (heading or where.any_heading) else POSSIBLE
        if recipe.rows.form == "cards" and (is_marked or "." in (recipe.rows.css or "")):
            return LIKELY if is_marked else POSSIBLE
        theirs = _WORD.findall(where.headings[0].casefold())
        is_kin = any(word[:4] == other[:4] for word in theirs if word[3:] for other in (*words, *where.own_words))
        if is_marked and (is_kin or not heading or not self._title):
            return LIKELY
        return POSSIBLE if len(words) > 2 and words[:2] == theirs[:2] else ELSEWHERE

    def _under(self, block: Block, headings: Sequence[str], not_under: Sequence[str] = ()) -> Block | None:
        """The block's rows that stand under one of the headings."""
        wanted = {text.casefold() for text in headings}

        @cache
        def verdict(text: str) -> bool | None:
            if text.casefold() in wanted:
                return True
            return False if self._is_any(text, not_under) else self._is_any(text, headings) or None

        def is_under(texts: Iterable[str]) -> bool:
            return next((said for said in map(verdict, texts) if said is not None), False)

        if not headings or is_under(reversed(block.above)):
            return block if headings else None
        contexts = ([context_text(part) for part in reversed(parts) if is_context(part)] for parts in block.rows)
        return block.only(kept) if (kept := [k for k, texts in enumerate(contexts) if is_under(texts)]) else None

    def _has_context(self, parts: Parts, headings: Sequence[str]) -> bool:
        return bool(headings) and any(is_context(part) and self._is_any(part.row.text, headings) for part in parts)

    def _is_any(self, heading: str, wanted: Sequence[str]) -> bool:
        """A recipe's heading has the words of its own page's title, so it may have more words than this one."""
        words, masked = _WORD.findall(heading.casefold()), self._masked(heading)
        for theirs in (_WORD.findall(text.casefold()) for text in wanted):
            if words == theirs or (
                masked and masked != words and theirs[: len(masked)] == masked == words[: len(masked)]
            ):
                return bool(heading)
        return False

    def _masked(self, heading: str) -> list[str]:
        return [word for word in _WORD.findall(heading.casefold()) if word not in self._title]


def _shared(words: list[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for word in words[0] if all(word in each for each in words)))


def _label(block: Block, above: tuple[str, ...]) -> str | None:
    return above[-1] if above and above[-1] not in block.candidate.section else None


def _is_further(heading: str) -> bool:
    return len(heading) < _LONGEST_ASIDE and bool(ASIDE_HEADING.search(heading))


def _is_top(heading: str, block: Block) -> bool:
    return any(each.text == heading and each.level == 1 for each in seat_of(block.candidate).headings)


def _is_inherited(heading: str, block: Block, others: list[Block]) -> bool:
    """Whether the heading is that of another table that happens to come before, and the block has a class to go by."""
    before = [o for o in others if seat_of(o.candidate).first < seat_of(block.candidate).first and not _is_aside(o)]
    return any(other.above[-1:] == (heading,) for other in before) and bool(_own_words(block, others))


def _above(block: Block, depth: int) -> tuple[str, ...]:
    """What stands over the block, without what its rows take as context."""
    lacking = max(depth - sum(map(is_context, block.rows[0])), 0)
    return block.above[: max(len(block.above) - lacking, 0)]


def _is_aside(block: Block) -> bool:
    return bool(block.candidate.furniture) or seat_of(block.candidate).aside


def _own_words(block: Block, others: list[Block]) -> tuple[str, ...]:
    """Of the block's element and its parent. With no other block to compare with, a word must be the heading's too."""
    ancestry = block.candidate.ancestry
    tags = [k for k, word in enumerate(ancestry) if word.startswith("<")]
    near = [word for word in ancestry[: tags[2] if tags[2:] else None] if word.isalpha() and len(word) > 2]
    taken = _LAYOUT_WORDS.union(*(other.candidate.ancestry for other in others))
    is_compared = any(not _is_aside(other) for other in others) or not block.above or block.candidate.form == "cards"
    heading = block.above[-1].casefold() if block.above else ""
    return tuple(dict.fromkeys(w for w in near if w not in taken and (is_compared or w[:4] in heading)))
