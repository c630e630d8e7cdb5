"""A dataset gets passed around, so the folders of the machine that made it stay out of it."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_ROOT = r"(?:file://|[A-Za-z]:)?"
_ABSOLUTE = re.compile(rf"{_ROOT}[\\/]")
_SEPARATOR = re.compile(r"[\\/]+")
_WORD_START = r"""(?<![^\s'"(=])"""
_ANY_FOLDER = rf"{_ROOT}(?:[\\/]+[^\s\\/]+)+"
_PATTERNS = ("follow", "match", "select")
"""Arguments and options that may start with a slash, and are no paths."""


def from_named_input(source: str, inputs: Collection[str] = ()) -> str:
    """An absolute path from the last of its parts that is one of the inputs' names, or else only its own name."""
    if not _ABSOLUTE.match(source):
        return source
    parts = list(filter(None, _SEPARATOR.split(source))) or ["/"]
    return "/".join(parts[max((at for at, name in enumerate(parts) if name in inputs), default=-1) :])


def input_names(report: dict[str, Any]) -> set[str]:
    """The last part of each of a run's arguments, among which are its inputs."""
    arguments = report.get("arguments")
    given = [arguments.get(name) for name in ("inputs", "path")] if isinstance(arguments, dict) else []
    return {_SEPARATOR.split(text.rstrip("\\/"))[-1] for text in _texts(given)}


def without_local_paths(report: dict[str, Any]) -> dict[str, Any]:
    """A run's report, with each absolute path cut down to the name that the user would know it by."""
    folders = _known_folders(report)
    in_text = re.compile(rf"{_WORD_START}(?:{'|'.join([*map(re.escape, folders), _ANY_FOLDER])})[\\/](?=\S)")
    return {name: _cut(value, in_text) for name, value in report.items()}


def _known_folders(report: dict[str, Any]) -> list[str]:
    """Only by these can a folder with a space in its name be told from the words around it. The longest come first."""
    pages = [error.get("page") for error in report.get("errors") or () if isinstance(error, dict)]
    given = filter(_ABSOLUTE.match, _texts([report.get("arguments"), report.get("options")]))
    folders, inputs = {re.sub(r"[\\/]+[^\\/]*[\\/]*$", "", path) for path in given}, input_names(report)
    for path in filter(_ABSOLUTE.match, _texts(pages)):
        folders.add(path[: -len(from_named_input(path, inputs))].rstrip("\\/"))
    with suppress(OSError):
        folders.add(str(Path.cwd()).rstrip("\\/"))
    return sorted(filter(None, folders), key=len, reverse=True)


def _cut(value: Any, in_text: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {name: item if name in _PATTERNS else _cut(item, in_text) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cut(item, in_text) for item in value]
    return in_text.sub("", str(value)) if isinstance(value, str | os.PathLike) else value


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str | os.PathLike):
        yield str(value)
    elif isinstance(value, dict):
        yield from _texts([item for name, item in value.items() if name not in _PATTERNS])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
