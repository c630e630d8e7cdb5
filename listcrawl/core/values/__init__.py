"""Numbers, dates and units: what a cell means."""
