"""A MediaWiki's search as a `Search`."""

import html
import re
from collections.abc import Sequence
from typing import Any

from listcrawl.core.text.words import normalise, word_pattern
from listcrawl.search.wiki_api import WikiApi

LONGEST_QUERY = 300
_RESULTS = 10
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK_TARGET = re.compile(r"\[\[[^\[\]|]*\||\[?https?://\S+")
_WIKITEXT = re.compile(r"'{2,}|={2,}|[\[\]{}|*]")
# Search engines read `d'Arc` and `2.500` as one word, and no engine gives these a meaning between two letters.
_INSIDE_WORDS = frozenset({"", "'", "’", ".", ","})


class WikiSearch:
    def __init__(self, api: WikiApi) -> None:
        self._api = api

    def count(self, phrases: Sequence[str]) -> int:
        return self._search(phrases)[0]

    def snippets(self, phrase: str, limit: int) -> list[str]:
        return self._search([phrase], max(limit, _RESULTS))[1][:limit] if limit > 0 else []

    def headers(self, value: str) -> dict[str, int]:
        """A wiki's search knows nothing of tables."""
        return {}

    def _search(self, phrases: Sequence[str], limit: int = _RESULTS) -> tuple[int, list[str]]:
        """The count and the snippets come in one request, as a value is usually asked for both."""
        literals = [_literal(phrase) for phrase in phrases]
        query = " ".join(f'"{literal}"' for literal in literals)
        if not literals or not all(literals) or len(query) > LONGEST_QUERY:
            return 0, []
        details, limit = ("snippet", limit) if len(phrases) == 1 else ("", 1)
        # Without srwhat=text, a plain MediaWiki searches only the titles.
        answer = self._api.query(
            list="search", srsearch=query, srwhat="text", srinfo="totalhits", srprop=details, srlimit=limit
        )
        try:
            return _read(answer)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise self._api.failure("its answer is not a list of search results") from None


def _read(answer: dict[str, Any]) -> tuple[int, list[str]]:
    results = answer["search"]
    count = int((answer.get("searchinfo") or {}).get("totalhits", len(results)))
    return count, [text for result in results if (text := _plain(result.get("snippet", "")))]


def _literal(phrase: str) -> str:
    """The phrase's words without the punctuation between them, which is where any search syntax would be."""
    text, pieces, end = normalise(phrase), [], 0
    for word in word_pattern().finditer(text):
        gap = text[end : word.start()]
        pieces += [gap if gap in _INSIDE_WORDS else " ", word[0].lower()]
        end = word.end()
    return "".join(pieces[1:])


def _plain(snippet: str) -> str:
    """Snippets are HTML, and those of a plain MediaWiki are cut from wikitext, which has tags of its own."""
    wikitext = html.unescape(_TAG.sub("", snippet))
    return normalise(_WIKITEXT.sub(" ", _LINK_TARGET.sub("", _TAG.sub(" ", wikitext))))
