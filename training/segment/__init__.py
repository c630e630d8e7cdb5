"""Trains and cross-validates the segmenter and the filter."""
