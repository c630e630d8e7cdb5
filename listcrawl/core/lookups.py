"""What the core may ask of a corpus. `listcrawl.search` has the implementations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


class Search(Protocol):
    """Full-text search. Every argument is a literal phrase, never query syntax, and a page must hold them all."""

    def count(self, phrases: Sequence[str]) -> int:
        """The number of pages found."""

    def snippets(self, phrase: str, limit: int) -> list[str]:
        """Plain text around the phrase, from at most `limit` pages, the same each time."""

    def headers(self, value: str) -> dict[str, int]:
        """The headers, in lower case, of the HTML table columns that hold the value as a cell, and how often."""


class Corpus(Protocol):
    """Counts from a corpus's running text and from the cells of its tables. Case is ignored."""

    def phrase_count(self, words: Sequence[str]) -> int:
        """How often the words occur in a row, within a block of text and whatever the punctuation between them.

        One or two words are a quick look-up. More need a search, which counts each page once. With no words, it is
        the size of the corpus in words.
        """

    def cell_count(self, text: str) -> int:
        """How often the text is a whole cell."""

    def share_column(self, first: str, second: str) -> bool:
        """Whether some column holds both texts as cells."""


@dataclass(frozen=True, slots=True)
class Lookups:
    """The outside knowledge that one run has."""

    search: Search | None = None
    corpus: Corpus | None = None


NO_LOOKUPS = Lookups()
