"""Names the columns of a file that has no header."""
