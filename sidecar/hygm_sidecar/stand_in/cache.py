"""Names the folder that holds the stand-in's checkpoint. This module must not import torch."""

import hashlib
from pathlib import Path

RECIPE = Path(__file__).parent


def folder(cache_dir: Path) -> Path:
    """Return the checkpoint's folder. Its name is a hash of this package's code and data, so any edit retrains."""
    digest = hashlib.sha256()
    for file in sorted([*RECIPE.glob("*.py"), *RECIPE.glob("*.yaml")]):
        digest.update(f"{file.name}\0{file.read_text(encoding='utf-8')}\0".encode())
    return cache_dir / f"stand-in-{digest.hexdigest()[:10]}"
