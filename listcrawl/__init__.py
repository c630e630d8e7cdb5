"""Turn the records written as HTML lists into named, typed tables."""
