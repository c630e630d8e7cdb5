"""How long and how fast each network is trained. Changing one course retrains only it and those that follow."""

from typing import NamedTuple


class Course(NamedTuple):
    epochs: int
    rate: float
    lists: float = 1
    """The share of the lists far from the gold set that each epoch has."""
    tables: float = 1
    """Its number of samples written from tables, against the base network's."""


BASE = Course(48, 0.0045)
FOLD = Course(7, 0.0025, lists=0.3, tables=0.36)
RELEASE, RELEASE_RUNS = Course(9, 0.003, lists=0.45, tables=1.7), 4
