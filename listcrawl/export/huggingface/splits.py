"""Which split a page is in. It depends on the page alone, so it stays there as the corpus grows."""

import re

from listcrawl.core.hashing import digest
from listcrawl.dataset.known import wiki_revision
from listcrawl.net.addresses import host_of

SPLITS = {"train": 8, "validation": 1, "test": 1}
"""Each split's tenths."""
_BY_TENTH = [split for split, tenths in SPLITS.items() for _ in range(tenths)]
_ARTICLE_URL = re.compile(r"https?://[^/?#]+/wiki/.")
_SAME_SITE = re.compile(r"^(?:www\d*|m)\.(?=.+\.)")


def split_of(page_id: str, revision: str, url: str | None) -> str:
    """A site's pages share their templates, and so go together. A wiki's go one by one, as do those with no site."""
    # An old ZIM file has no revisions. Other shapes of a wiki's address, such as /index.php/…, are common off wikis.
    is_article = wiki_revision(revision) or _ARTICLE_URL.match(url or "")
    group = (not is_article and site_of(url)) or page_id
    return _BY_TENTH[int(digest("split", group), 16) % len(_BY_TENTH)]


def site_of(url: str | None) -> str | None:
    host = host_of(url or "")
    return host and _SAME_SITE.sub("", host)
