"""Extraction on many cores or on Dask, in processes that may hang or crash without harm to the run."""
