"""What a page says, outside its lists, that can name a column."""

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.model import Page, PageEvidence


def read_evidence(tree: LexborHTMLParser, page: Page) -> PageEvidence:
    return PageEvidence(queries=page.queries)
