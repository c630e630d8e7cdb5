"""Learns a recipe from examples (`teaching`), and reads pages with one (`reading`).

A `sheet` gives a page's `blocks`, whose rows are in parts. `places` ranks the blocks, and `cells` cuts their rows.
"""
