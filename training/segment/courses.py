"""How long and how fast each network is trained. Changing one course retrains only it and those that follow."""

from typing import NamedTuple


class Course(NamedTuple):
    epochs: int
    rate: float
    lists: float = 1
    """The share of the lists far from the gold set that each epoch has."""
    tables: float = 1
    """Its number of samples written from tables, against the base network's."""
    agreement: float = 0
    """If above 0, each sample is read twice with other noise, and the readings' difference is a loss of this weight."""


BASE = Course(48, 0.0045)
STEADY = Course(18, 0.003, tables=0.7, agreement=2)
FOLD = Course(5, 0.002, lists=0.3, tables=0.36, agreement=2)
RELEASE, RELEASE_RUNS = Course(6, 0.0025, lists=0.45, tables=1.7, agreement=2), 4
