"""Bring a learner's work into a new edition of the lessons. The web site runs this code too."""
