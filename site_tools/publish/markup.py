"""Put HTML into a Markdown page."""

import re


def inert(markup: str) -> str:
    """Write as entities the characters that Markdown would act on."""
    return re.sub(r"[\\`*_\[\]{}|~^\n]", lambda match: f"&#{ord(match[0])};", markup)
