"""What the crawler and the wiki search both need to know about asking a MediaWiki."""

import re
from urllib.parse import urljoin, urlsplit

_BELOW_THE_ROOT = re.compile(r"/wiki(?:/.*)?$|(?:/w)?/(?:index|api)\.php(?:/.*)?$|/+$")


def root_of(wiki: str) -> str:
    """The wiki's address, less any part that names a page or a script."""
    parts = urlsplit(wiki)
    return f"{parts.scheme}://{parts.netloc}{_BELOW_THE_ROOT.sub('', parts.path)}"


def api_candidates(wiki: str) -> list[str]:
    """Wikipedia's layout comes first, then that of a plain installation."""
    given, root = urljoin(wiki, urlsplit(wiki).path or "/"), root_of(wiki)
    if script := re.match(r"(.*)/(?:index|api)\.php(?:/|$)", given):
        return [f"{script[1]}/api.php"]
    return [
        f"{root}/w/api.php",
        f"{root}/api.php",
        *([f"{root}/wiki/api.php"] if given.startswith(f"{root}/wiki") else []),
    ]
