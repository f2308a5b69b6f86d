"""Runs atheris over some parsers. An input's first byte picks one, and only a coded error may come out."""

import json
import random
import sys
from contextlib import suppress
from pathlib import Path

import atheris

from hygm_procedures.core.errors import HygmError

ODD = [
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


def _mutate(data, most, seed):
    """Changed bytes are seldom still JSON, so half the time it changes a value instead."""
    draw = random.Random(seed)
    with suppress(ValueError, RecursionError):
        pending, places = [document := [json.loads(data[1:])]], []
        for each in pending:
            keys = list(each) if isinstance(each, dict) else range(len(each)) if isinstance(each, list) else ()
            places += [(each, key) for key in keys]
            pending += [each[key] for key in keys]
        if draw.random() < 0.5:
            (parent, key), copy = draw.choice(places), json.loads(json.dumps(draw.choice(pending)))
            parent[key] = draw.choice([copy, [parent[key]] * 2, draw.choice(ODD), draw.choice(ODD)])
            return (data[:1] + json.dumps(document[0]).encode())[:most]
    return atheris.Mutate(data, most)


def fuzz(seeds_by_parser):
    """The first argument is the folder for the corpus. The rest are libFuzzer's."""
    parsers, folder = list(seeds_by_parser), Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seeds in enumerate(seeds_by_parser.values()):
        for index, seed in enumerate(seeds):
            (folder / f"seed-{number}-{index}").write_bytes(bytes([number]) + seed.encode())

    def one(data):
        with suppress(HygmError):
            parsers[data[0] % len(parsers) if data else 0](data[1:])

    atheris.Setup(
        [*sys.argv, f"-artifact_prefix={folder}-", "-timeout=20", "-max_len=4000"], one, custom_mutator=_mutate
    )
    atheris.Fuzz()
