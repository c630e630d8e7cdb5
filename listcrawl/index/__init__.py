"""Full-text search and corpus counts: the back ends of `listcrawl.core.lookups`."""

from listcrawl.core.lookups import NO_LOOKUPS, Lookups
from listcrawl.core.options import Options


def open_lookups(options: Options, contact: str | None = None) -> Lookups:
    """The index and the wiki that the options name. `contact` goes to the wiki, and defaults to LISTCRAWL_CONTACT.

    The result sees the index as it is now, whatever is added later. It can be pickled, and a copy in another process
    sees the same, as long as the original is alive: open it once for a run, and hand it to the workers.
    """
    if not options.index:
        return NO_LOOKUPS
    from listcrawl.index.reader import open_index

    index = open_index(options.index)
    return Lookups(search=index, corpus=index)
