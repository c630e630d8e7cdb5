"""What a page, or a search, says about a column."""
