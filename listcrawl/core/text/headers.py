"""Column names that differ from each other, even for a tool that ignores case."""

from collections import Counter
from collections.abc import Iterable


def unique_names(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """The names, with `_2`, `_3` and so on after any that is reserved or has come before. No other name changes."""
    given = [name or "column" for name in names]
    taken = set(map(str.casefold, reserved))
    wanted = taken.union(map(str.casefold, given))
    if len(wanted) == len(taken) + len(given):
        return given
    tries, unique = Counter[str](), []
    for name in given:
        chosen = name
        while chosen.casefold() in (taken if chosen is name else wanted):
            tries[name.casefold()] += 1
            chosen = f"{name}_{tries[name.casefold()] + 1}"
        taken.add(chosen.casefold())
        unique.append(chosen)
    return unique
