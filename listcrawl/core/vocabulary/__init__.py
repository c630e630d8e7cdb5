"""What is known beforehand: names, word classes, formats and languages."""
