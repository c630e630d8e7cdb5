"""Trains and cross-validates the learned parts. Run as modules from the root of the checkout."""
