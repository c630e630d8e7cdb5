"""The model that guesses a column's concept and names from its cells."""
