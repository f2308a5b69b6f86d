"""The vocabularies that the stand-in is trained under: those of vocabularies.yaml, and variants of them."""

from collections.abc import Iterator
from importlib.resources import files
from random import Random

import yaml
from pydantic import BaseModel, ConfigDict

_TAUGHT_IN_A_CROWD = 7
_UNTAUGHT_IN_A_CROWD = 17


class Type(BaseModel):
    """An entity or relation type, and the grammar's kinds or relations that count as it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    covers: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    description: str | None = None


class Vocabulary(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    entity_types: tuple[Type, ...]
    relation_types: tuple[Type, ...]


def load() -> dict[str, Vocabulary]:
    document = yaml.safe_load(files(__package__).joinpath("vocabularies.yaml").read_text(encoding="utf-8"))
    types = {label: Type(label=label, **fields) for label, fields in document["types"].items()}
    return {
        name: Vocabulary(**{part: tuple(types[label] for label in labels) for part, labels in parts.items()})
        for name, parts in document["vocabularies"].items()
    }


def vocabularies(random: Random) -> Iterator[Vocabulary]:
    """An endless run of vocabularies: some as listed or crowded, most renamed, thinned, reordered or added to."""
    listed = load()
    unused, library = listed.pop("unused"), listed.pop("library")
    bases = [*listed.values(), listed["default"]]
    while True:
        base, draw = random.choice(bases), random.random()
        if draw < 0.25:
            yield _crowded(listed["default"], library.entity_types, random)
        elif draw < 0.45:
            yield base
        else:
            yield Vocabulary(
                entity_types=_vary(base.entity_types, unused.entity_types, random),
                relation_types=_vary(base.relation_types, unused.relation_types, random),
            )


def _crowded(base: Vocabulary, library: tuple[Type, ...], random: Random) -> Vocabulary:
    """As growth tries the library. A marker sees its neighbours, and must learn that they do not change its type."""
    untaught = [each.model_copy(update={"label": name}) for each in library if not each.covers for name in each.aliases]
    crowd = random.sample([each for each in library if each.covers], _TAUGHT_IN_A_CROWD)
    crowd += random.sample(untaught, _UNTAUGHT_IN_A_CROWD)
    random.shuffle(crowd)
    return base.model_copy(update={"entity_types": (*base.entity_types, *crowd)})


def _vary(types: tuple[Type, ...], unused: tuple[Type, ...], random: Random) -> tuple[Type, ...]:
    count = max(1, round(len(types) * random.choice((0.3, 0.7, 0.9, 1, 1))))
    kept = random.sample(types, count)
    if random.random() < 0.3:
        kept.sort(key=types.index)
    for extra in random.sample(unused, random.randint(0, len(unused))):
        kept.insert(random.randint(0, len(kept)), _rename(extra, random))
    renamed = (_rename(kept_type, random) if random.random() < 0.25 else kept_type for kept_type in kept)
    return tuple({varied.label: varied for varied in renamed}.values())


def _rename(original: Type, random: Random) -> Type:
    return original.model_copy(update={"label": random.choice((original.label, *original.aliases))})
