"""The Parquet dataset: its schema, its atomic writer and its readers. Importing this package does not load pyarrow."""

MAX_LOST = 0.5
"""A run fails if it loses a larger share of its pages, unless it is told another."""
