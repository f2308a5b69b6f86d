"""Builds one HTML file from a scene, our script and the graph library."""

import hashlib
from base64 import b64encode
from importlib import metadata
from pathlib import Path
from string import Template

from hygm_client.terminal.printing import note
from hygm_client.view.scene import Scene
from hygm_procedures.core.errors import MissingExtraError
from hygm_procedures.core.files import write_text

_LIBRARY_IN_PYVIS = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def render(scene: Scene) -> str:
    """Return the page's HTML.

    Users' text is only in the scene's JSON, where `<` is escaped so that it cannot close its element. The page's
    content security policy lets only our two scripts run, and nothing load.
    """
    script = _read_asset("page.js")
    library = _read_graph_library()
    return Template(_read_asset("page.html")).substitute(
        scripts=f"{_policy_hash(library)} {_policy_hash(script)}",
        style=_read_asset("page.css"),
        scene=scene.model_dump_json().replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def write(path: Path, scene: Scene) -> None:
    """Write the page to a file, and say where it is."""
    write_text(path, render(scene))
    note(f"Wrote {path}. Open it in a browser.")


def _read_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _policy_hash(script: str) -> str:
    """Return the entry that allows this script in a content security policy."""
    digest = hashlib.sha256(script.encode()).digest()
    return f"'sha256-{b64encode(digest).decode()}'"


def _read_graph_library() -> str:
    """Return the source of vis-network, which the pyvis package carries."""
    try:
        path = metadata.distribution("pyvis").locate_file(_LIBRARY_IN_PYVIS)
    except metadata.PackageNotFoundError:
        raise MissingExtraError("pyvis is missing; install hygm with its `view` extra") from None
    return Path(str(path)).read_text("utf-8")
