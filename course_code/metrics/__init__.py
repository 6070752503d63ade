"""Numbers that sum up a run: curves, scores, confusions, cuts, calibration and the bootstrap."""
