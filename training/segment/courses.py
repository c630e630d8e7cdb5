"""How long and how fast each network is trained. Changing one course retrains only it and those that follow."""

from typing import NamedTuple


class Course(NamedTuple):
    epochs: int
    rate: float
    share: float = 1
    """How much of the data that is far from the gold set each epoch has."""


BASE = Course(56, 0.0045)
FOLD = Course(7, 0.0025, 0.3)
RELEASE = Course(16, 0.003, 0.6)
