"""Print the lowest versions that pyproject.toml declares: of Python, and then of each library."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
print(project["requires-python"].removeprefix(">="))
extras = [one for name in ("app", "dask", "test") for one in project["optional-dependencies"][name]]
for requirement in project["dependencies"] + extras:
    if not (bound := re.match(r"(.+)>=([\d.]+)", requirement)):
        raise SystemExit(f"Give {requirement} a lower bound in pyproject.toml.")
    print(f"{bound[1]}=={bound[2]}")
