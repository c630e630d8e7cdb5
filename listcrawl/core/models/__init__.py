"""The learned arrays, and their loader."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


def load_arrays(name: str) -> dict[str, NDArray[np.generic]]:
    """The arrays of one file of learned data."""
    with (files(__name__) / name).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)
