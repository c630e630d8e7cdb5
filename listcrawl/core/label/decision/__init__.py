"""From the evidence and the guesses to one name for each column."""
