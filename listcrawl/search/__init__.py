"""Full-text search and corpus counts: the back ends of `listcrawl.core.lookups`."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from listcrawl.core.lookups import Lookups, Search
from listcrawl.core.options import Options

_NO_CORPUS = "listextract has no index, so it runs on types and syntax alone; `listcrawl index` makes one for --index"


def open_lookups(options: Options, contact: str | None = None) -> Lookups:
    """The index and the wiki that the options name. `contact` goes to the wiki, and defaults to LISTCRAWL_CONTACT.

    The result sees the index as it is now, whatever is added later. It can be pickled, and a copy in another process
    sees the same, as long as the original is alive: open it once for a run, and hand it to the workers.
    """
    wiki = _open_wiki(options.search_wiki, contact) if options.search_wiki else None
    if wiki and options.labeller not in ("c1", "c2"):
        _warn_once(f"search_wiki has no effect under the labeller {options.labeller}; only c1 and c2 search a wiki")
    if not options.index:
        if options.segmenter == "listextract":
            _warn_once(_NO_CORPUS)
        return Lookups(search=wiki)
    from listcrawl.search.reader import open_index

    index = open_index(options.index)
    return Lookups(search=_Both(index, wiki) if wiki else index, corpus=index)


@cache
def _warn_once(message: str) -> None:
    """Once in a process. Where nothing has set up logging, this goes to standard error."""
    logging.getLogger("listcrawl").warning(message)


def _open_wiki(url: str, contact: str | None) -> Search:
    from listcrawl.net.cache import cache_folder
    from listcrawl.net.contact import contact_in_environment
    from listcrawl.search.wiki import WikiSearch
    from listcrawl.search.wiki_api import WikiApi
    from listcrawl.search.wiki_cache import WikiCache

    return WikiSearch(WikiApi(url, contact or contact_in_environment(), WikiCache(cache_folder())))


@dataclass(frozen=True, slots=True)
class _Both:
    """An index and a wiki, searched as one collection."""

    first: Search
    second: Search

    def count(self, phrases: Sequence[str]) -> int:
        return self.first.count(phrases) + self.second.count(phrases)

    def snippets(self, phrase: str, limit: int) -> list[str]:
        found = self.first.snippets(phrase, limit)
        return found + self.second.snippets(phrase, limit - len(found))

    def headers(self, value: str) -> dict[str, int]:
        return dict(Counter(self.first.headers(value)) + Counter(self.second.headers(value)))
