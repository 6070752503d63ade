"""Turn checked pages into the site, with its figures, downloads and Python for the browser."""
