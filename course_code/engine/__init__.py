"""Ranking, overlapping pairs and matching, and the judged table that they give."""
