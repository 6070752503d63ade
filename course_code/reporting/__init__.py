"""A diagnosis as text, JSON or HTML, all from one set of values."""
