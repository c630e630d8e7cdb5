"""From a path to pages."""
