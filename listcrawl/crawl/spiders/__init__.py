"""The spiders `wikipedia_random`, `wt10g` and `site`."""
