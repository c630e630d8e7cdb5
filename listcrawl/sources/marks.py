"""What a saved file keeps when it is moved or copied, by which a dataset knows its page again."""

import os
from contextlib import suppress
from pathlib import Path

from zlib_ng import zlib_ng

from listcrawl.core.hashing import digest
from listcrawl.core.identity import FileMarks, FolderMarks
from listcrawl.sources.files import FoundFile, path_below_input


def file_marks(path: str, within: str, body: bytes) -> FileMarks:
    """`within` is the page's place in the file, if that is an archive."""
    below, content = path_below_input(path), (within, str(len(body)), str(zlib_ng.crc32(body)))
    return FileMarks(
        digest("file", below, *content),
        digest(_inode(path), *content),
        *folder_marks(input_folder(path)),
        digest(below, within),
    )


def folder_marks(folder: str) -> FolderMarks:
    return FolderMarks(digest(_inode(folder)), digest(os.path.realpath(folder)))


def input_folder(path: str) -> str:
    """The folder that the user named, or that holds the file which they named."""
    return path.folder if isinstance(path, FoundFile) else str(Path(path).parent)


def _inode(path: str) -> str:
    """Without its device, whose number may change at a restart. Where there is no inode, nothing seems moved."""
    with suppress(OSError):
        return str(Path(path).stat().st_ino or path)
    return path
