"""Builds, trains and measures what names columns."""
