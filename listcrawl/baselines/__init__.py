"""The methods of the papers, for comparison. None is loaded unless an option names it."""
