"""Trains the judge of cards: `python -m training.cards.train`."""
