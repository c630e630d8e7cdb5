"""The forms in which pages write rows. A new form is a file with its finder, and a line here."""

from listcrawl.core.find.blocks import Finder
from listcrawl.core.find.cards import find_cards
from listcrawl.core.find.lists import find_lists
from listcrawl.core.model import Form

FINDERS: tuple[tuple[Form, Finder], ...] = (
    ("list", find_lists),
    ("cards", find_cards),
    # Blocks are numbered in this order. One with the same items as an earlier block replaces it, and takes its number.
)
