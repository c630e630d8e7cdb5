"""Measures tables against gold labels: `gold` reads the labels, `scoring` judges, and `run` extracts and judges."""
