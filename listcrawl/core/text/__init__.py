"""A row's text as a reader sees it, and its words and tokens."""
