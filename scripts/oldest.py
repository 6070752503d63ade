"""Print the package's dependencies, each pinned to the lower bound that it declares."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["labs"]:
    print(requirement.replace(">=", "=="))
