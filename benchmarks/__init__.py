"""Measures what the manual quotes. Run as modules from the root of the checkout."""
