"""Formulas: answers in letters, which are right when they agree with the key at random points."""
