"""The `listcrawl` command."""
