"""Bugs between a model and its results file. Each repair fits, applies and describes itself."""
