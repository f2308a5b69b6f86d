"""A scene, our script and the graph library, as one file."""

import hashlib
from base64 import b64encode
from importlib import metadata
from pathlib import Path
from string import Template

from hygm_client.terminal.printing import note
from hygm_client.view.scene import Scene
from hygm_procedures.core.errors import MissingExtraError
from hygm_procedures.core.files import write_text

_LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def render(scene: Scene) -> str:
    """Users' text is only in the JSON, where it cannot close its element. The policy lets nothing else run or load."""
    html, style, script = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".html", ".css", ".js"))
    library = _library()
    hashes = (b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in (library, script))
    return Template(html).substitute(
        scripts=" ".join(f"'sha256-{each}'" for each in hashes),
        style=style,
        scene=scene.model_dump_json().replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def write(path: Path, scene: Scene) -> None:
    write_text(path, render(scene))
    note(f"Wrote {path}. Open it in a browser.")


def _library() -> str:
    """vis-network, as the pyvis package carries it."""
    try:
        return Path(str(metadata.distribution("pyvis").locate_file(_LIBRARY))).read_text("utf-8")
    except metadata.PackageNotFoundError:
        raise MissingExtraError("pyvis is missing; install hygm with its `view` extra") from None
