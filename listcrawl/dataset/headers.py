"""Column names that differ from each other, even for a tool that ignores case."""

from collections import Counter
from collections.abc import Iterable


def unique_names(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """The names, with `_2`, `_3` and so on after any that is reserved or has come before."""
    taken, tries, unique = {name.lower() for name in reserved}, Counter[str](), []
    for name in names:
        chosen = name = name or "column"
        while chosen.lower() in taken:
            tries[name.lower()] += 1
            chosen = f"{name}_{tries[name.lower()] + 1}"
        taken.add(chosen.lower())
        unique.append(chosen)
    return unique
