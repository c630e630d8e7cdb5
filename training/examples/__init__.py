"""Trains the scorer that cuts rows as a user's examples are cut."""
