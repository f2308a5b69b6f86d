"""Looks up place names, so that the procedures can tell when one place lies within another."""

import threading
from functools import cache

from hygm_procedures.core.settings import Settings
from hygm_sidecar import gazetteer
from hygm_sidecar.gazetteer import Gazetteer, name_key, path_within

_loading = threading.Lock()


def look_up(name: str) -> tuple[str, ...]:
    """Return the places that a name can mean. Of several towns it means the largest, unless it says "Paris, Texas"."""
    own_key, *wider_keys = [key for key in map(name_key, name.split(",")) if key] or [""]
    known = load()
    areas = known.areas.get(own_key, [])
    towns = known.towns.get(own_key, [])
    if wider_keys:
        wider_paths = _narrowest_known_place(known, wider_keys)
        areas = [area for area in areas if area.startswith(wider_paths)]
        towns = [town for town in towns if town.startswith(wider_paths)]
        if not areas and not towns:
            # A village that the gazetteer lacks still lies within its country.
            return tuple(sorted(path_within(path, own_key) for path in wider_paths))
    is_country_or_continent = any(area.count("/") <= 2 for area in areas)
    if is_country_or_continent:
        towns = []  # "Mexico" is not the town in the Philippines.
    return tuple(sorted({*areas, *towns[:1]}))


def _narrowest_known_place(known: Gazetteer, keys: list[str]) -> tuple[str, ...]:
    """Return the paths of the first known name, among those that follow a comma."""
    for key in keys:
        if paths := known.areas.get(key) or known.state_codes.get(key) or known.towns.get(key, [])[:1]:
            return tuple(paths)
    return ()


def load() -> Gazetteer:
    """Return the gazetteer, which is loaded on first use."""
    with _loading:
        return _load_once()


@cache
def _load_once() -> Gazetteer:
    return gazetteer.load(Settings.from_env().cache_dir.expanduser())
