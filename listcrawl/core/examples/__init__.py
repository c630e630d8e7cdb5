"""Cuts rows as a user's examples are cut.

`locating` finds a typed example in a row. `tokens` and `traits` describe the rows, `template` compares them with the
examples, `scorer` finds each row's best cut, and `following` turns that into cells.
"""
