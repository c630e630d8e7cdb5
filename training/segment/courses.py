"""How long and how fast each network is trained. Changing one course retrains only it and those that follow."""

from typing import NamedTuple


class Course(NamedTuple):
    epochs: int
    rate: float
    share: float = 1
    """How much of the data that is far from the gold set each epoch has."""


BASE = Course(48, 0.005)
FOLD = Course(8, 0.003, 0.3)
RELEASE = Course(14, 0.003, 0.7)
