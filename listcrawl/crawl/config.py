"""The LISTCRAWL_ settings. Each comes from Scrapy's settings, or else from the environment."""

import os
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, Self

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from listcrawl.core.errors import UsageError
from listcrawl.core.options import Options, convert, setting_name
from listcrawl.dataset import MAX_LOST
from listcrawl.net.retries import PATIENCE

_KINDS = {"output": str, "contact": str, "workers": int, "archive": bool, "max_lost": float, "patience": float}


@dataclass(frozen=True, slots=True)
class Config:
    """`workers` is 0 for one on each core."""

    options: Options
    output: str = "output"
    contact: str | None = None
    workers: int = 0
    archive: bool = False
    max_lost: float = MAX_LOST
    patience: float = PATIENCE

    def __post_init__(self) -> None:
        if self.workers < 0:
            raise UsageError(f"LISTCRAWL_WORKERS must be 0 or more, not {self.workers}")
        if not self.patience >= 0:
            raise UsageError(f"LISTCRAWL_PATIENCE must be 0 or more seconds, not {self.patience}")
        if not 0 <= self.max_lost <= 1:
            raise UsageError(f"LISTCRAWL_MAX_LOST must be a share between 0 and 1, not {self.max_lost}")

    @classmethod
    def of(cls, settings: BaseSettings) -> Self:
        """Raises UsageError for a wrong value, and for a name given with `-s` that does not exist."""

        def get(name: str) -> Any:
            value = settings.get(name, os.environ.get(name))
            return None if isinstance(value, str) and not value.strip() else value

        _check_names(settings)
        given = {name: value for name in _KINDS if (value := get(setting_name(name))) is not None}
        values = {name: convert(setting_name(name), value, _KINDS[name]) for name, value in given.items()}
        return cls(Options.from_settings(get), **values)


def _check_names(settings: BaseSettings) -> None:
    known = [setting_name(name) for name in (*_KINDS, *(option.name for option in fields(Options)))]
    for name in map(str, settings):
        typed = settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
        if typed and name.upper().startswith("LISTCRAWL_") and name not in known:
            nearest = get_close_matches(name.upper(), known, n=1, cutoff=0)[0]
            raise UsageError(f"there is no setting {name}; the nearest is {nearest}")
