"""The forms in which pages write rows. A new form is a file with its finder, and a line here."""

from listcrawl.core.find.blocks import Finder
from listcrawl.core.find.cards import find_cards
from listcrawl.core.find.definitions import find_definitions
from listcrawl.core.find.lines import find_broken_lines, find_paragraphs
from listcrawl.core.find.lists import find_lists, find_role_lists
from listcrawl.core.model import Form

FINDERS: tuple[tuple[Form, Finder], ...] = (
    ("list", find_lists),
    ("list", find_role_lists),
    ("definitions", find_definitions),
    ("lines", find_broken_lines),
    ("lines", find_paragraphs),
    ("cards", find_cards),
)
"""Blocks are numbered in this order."""
