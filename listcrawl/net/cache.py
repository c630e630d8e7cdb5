"""The folder in which a user's processes share what they know of other hosts."""

import os
import tempfile
from pathlib import Path


def cache_folder() -> Path:
    """The user's cache folder, or one among the temporary files for a user who has no home to write in."""
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    try:
        folder = Path(home).expanduser().absolute() / "listcrawl"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except (OSError, RuntimeError):
        pass
    return Path(tempfile.mkdtemp(prefix="listcrawl-"))
