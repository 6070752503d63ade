"""Mark a page's checked pieces, and keep the records that `evidence.js` shows for them."""

import hashlib
import json
import re

from ..check.evidence import Evidence

# Until a page is typeset, a mark is made of private characters, which its rules step over.
_OPEN, _OPENED, _CLOSE = "\ue010\ue011\ue012"
MARK = rf"(?:{_OPEN}\d+{_OPENED}|{_CLOSE})"


class Marks:
    def __init__(self) -> None:
        self.records: list[Evidence] = []

    def around(self, shown: str, evidence: Evidence | None) -> str:
        """Stars that end an emphasis stay outside, since those that begin it are."""
        if not evidence:
            return shown
        self.records.append({k: v for k, v in evidence.items() if k not in ("start", "end")})
        inside = shown.rstrip("*")
        return f"{_OPEN}{len(self.records) - 1}{_OPENED}{inside}{_CLOSE}{shown[len(inside) :]}"

    def within(self, markdown: str, pieces: list[Evidence]) -> str:
        """Mark a text that has no tags, such as the docstrings of the reference."""
        parts, done = [], 0
        for piece in pieces:
            start, end = piece["start"], piece["end"]
            parts += [markdown[done:start], self.around(markdown[start:end], piece)]
            done = end
        return "".join(parts) + markdown[done:]

    def file(self) -> tuple[str, str]:
        """A version and the JSON that holds it. A page refuses the records of another build."""
        version = "v" + hashlib.sha256(json.dumps(self.records).encode()).hexdigest()[:12]
        return version, json.dumps({"version": version, "records": self.records})


def marks_as_html(text: str) -> str:
    return re.sub(rf"{_OPEN}(\d+){_OPENED}", r'<span data-check="\1">', text).replace(
        _CLOSE, "</span>"
    )
