"""Puts the query modules where Memgraph loads them, and asks its Python what it lacks."""

import json
import re
import shlex
import subprocess
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from hygm_procedures import __version__
from hygm_procedures.core.errors import InvalidFileError
from hygm_procedures.core.files import read_text, write_text

DISTRIBUTION = "hygm-memgraph"
MODULES = ("corpus", "hygm", "hygm_worker")
NEEDED = {"hygm_procedures": DISTRIBUTION, "numpy": "numpy", "pydantic": "pydantic", "yaml": "PyYAML"}
OPTIONAL = {"rdflib": "rdflib"}
OLDEST_PYDANTIC = (2, 10)

_PROBE = """
import importlib, json, sys
found = {"python": sys.version_info[:2]}
for name in sys.argv[1:]:
    try:
        found[name] = importlib.import_module(name).__version__
    except Exception:
        pass
print(json.dumps(found))
"""


def install(folder: Path) -> list[Path]:
    """Only the modules go there. On a reload, Memgraph would unload all that a package beside them imports."""
    copies = []
    for name in MODULES:
        spec = find_spec(f"hygm_query_modules.{name}")
        assert spec
        assert spec.origin
        copy = folder / f"{name}.py"
        write_text(copy, read_text(Path(spec.origin)))
        copies.append(copy)
    return copies


def lacking(python: str) -> list[str]:
    """What this interpreter needs before it can run the modules."""
    try:
        # Isolated from the working directory, which Memgraph will not have on its path.
        command = [python, "-c", _PROBE, *NEEDED, *OPTIONAL]
        found = json.loads(subprocess.run(command, capture_output=True, check=True, cwd="/").stdout)
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise InvalidFileError(f"cannot run {python}; name Memgraph's interpreter with --python") from None
    lacks = [name for module, name in NEEDED.items() if module not in found]
    if found.get("hygm_procedures", __version__) != __version__:
        lacks.append(f"{DISTRIBUTION} {__version__} (it has {found['hygm_procedures']})")
    if "pydantic" in found and tuple(map(int, re.findall(r"\d+", found["pydantic"]))) < OLDEST_PYDANTIC:
        lacks.append("pydantic {}.{} or later (it has {})".format(*OLDEST_PYDANTIC, found["pydantic"]))
    if found["python"] < [3, 11]:
        lacks.append("Python 3.11 or later (it is {}.{})".format(*found["python"]))
    return lacks + [f"{name} (only for OWL)" for module, name in OPTIONAL.items() if module not in found]


def pip_command(python: str) -> str:
    """Installs this very package, from wherever it was installed from."""
    origin = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")
    source = f" @ {origin['url']}" if origin else f"=={__version__}"
    if vcs := origin.get("vcs_info"):
        source = f" @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return shlex.join([python, "-m", "pip", "install", "--break-system-packages", f"{DISTRIBUTION}[owl]{source}"])
