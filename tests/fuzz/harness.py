"""Runs atheris over some parsers. An input's first byte picks one, and only a coded error may come out."""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import atheris

from hygm_procedures.core.errors import HygmError

ODD_VALUES = [
    None,
    True,
    -1,
    2**62,
    1e308,
    0.5,
    "",
    " ",
    "a b",
    "User",
    "0001-01-01",
    "9999-12-31T23:59-23:00",
    "\ud800",
    [],
    {},
]


def _children(value):
    """Return the keys of a dict, the indexes of a list, and nothing for any other value."""
    if isinstance(value, dict):
        return list(value)
    if isinstance(value, list):
        return range(len(value))
    return ()


def _change_a_value(document, draw):
    """Return the JSON document with one value doubled, or replaced by an odd one or by another of its own."""
    root = [document]
    values = [root]
    places = []
    for value in values:  # The list grows as it is read.
        for key in _children(value):
            places.append((value, key))
            values.append(value[key])
    parent, key = draw.choice(places)
    copy = json.loads(json.dumps(draw.choice(values)))
    parent[key] = draw.choice([copy, [parent[key]] * 2, draw.choice(ODD_VALUES), draw.choice(ODD_VALUES)])
    return root[0]


def _mutate(data, max_size, seed):
    """Return a changed input. Changed bytes are seldom still JSON, so half the time it changes a value instead."""
    draw = random.Random(seed)
    if draw.random() < 0.5:
        with suppress(ValueError, RecursionError):
            document = _change_a_value(json.loads(data[1:]), draw)
            return (data[:1] + json.dumps(document).encode())[:max_size]
    return atheris.Mutate(data, max_size)


def fuzz(seeds_by_parser):
    """Fuzz the parsers. The command's first argument is the folder for the corpus, and the rest are libFuzzer's."""
    parsers = list(seeds_by_parser)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seeds in enumerate(seeds_by_parser.values()):
        for index, seed in enumerate(seeds):
            (folder / f"seed-{number}-{index}").write_bytes(bytes([number]) + seed.encode())

    def parse(data):
        parser = parsers[data[0] % len(parsers)] if data else parsers[0]
        with suppress(HygmError):
            parser(data[1:])

    arguments = [*sys.argv, f"-artifact_prefix={folder}-", "-timeout=20", "-max_len=4000"]
    atheris.Setup(arguments, parse, custom_mutator=_mutate)
    atheris.Fuzz()
