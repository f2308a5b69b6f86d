"""The vocabularies that the stand-in is trained under: those of vocabularies.yaml, and variants of them."""

from collections.abc import Iterator
from importlib.resources import files
from random import Random

import yaml
from pydantic import BaseModel, ConfigDict

# How many of the library's types a crowded vocabulary has: those that the grammar has mentions of, and the others.
_TAUGHT_IN_A_CROWD = 4
_UNTAUGHT_IN_A_CROWD = 17


class Type(BaseModel):
    """An entity or relation type, and the grammar's kinds or relations that count as it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    covers: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    description: str | None = None


class Vocabulary(BaseModel):
    """The types of one prompt."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    entity_types: tuple[Type, ...]
    relation_types: tuple[Type, ...]


def load() -> dict[str, Vocabulary]:
    """Return the vocabularies of vocabularies.yaml, by name."""
    document = yaml.safe_load(files(__package__).joinpath("vocabularies.yaml").read_text(encoding="utf-8"))
    types = {label: Type(label=label, **fields) for label, fields in document["types"].items()}
    by_name = {}
    for name, labels_by_field in document["vocabularies"].items():
        fields = {}
        for field, labels in labels_by_field.items():
            fields[field] = tuple(types[label] for label in labels)
        by_name[name] = Vocabulary(**fields)
    return by_name


def vocabularies(random: Random) -> Iterator[Vocabulary]:
    """Yield vocabularies without end. Some are as listed, some are crowded, and most are random variants."""
    listed = load()
    unused = listed.pop("unused")
    library = listed.pop("library")
    bases = [*listed.values(), *3 * [listed["default"]]]  # The default is drawn four times as often as the others.
    while True:
        base = random.choice(bases)
        draw = random.random()
        if draw < 0.2:
            yield _crowded(listed["default"], library.entity_types, random)
        elif draw < 0.4:
            yield base
        else:
            yield Vocabulary(
                entity_types=_vary(base.entity_types, unused.entity_types, random),
                relation_types=_vary(base.relation_types, unused.relation_types, random),
            )


def _crowded(base: Vocabulary, library: tuple[Type, ...], random: Random) -> Vocabulary:
    """Return the vocabulary with many of the library's types added, as growth does when it tries the library.

    A marker attends to its neighbours in the prompt, and must learn that they do not change its type.
    """
    taught, untaught = [], []
    for library_type in library:
        if library_type.covers:
            taught.append(library_type)
        else:
            untaught += [library_type.model_copy(update={"label": alias}) for alias in library_type.aliases]
    crowd = random.sample(taught, _TAUGHT_IN_A_CROWD)
    crowd += random.sample(untaught, _UNTAUGHT_IN_A_CROWD)
    random.shuffle(crowd)
    return base.model_copy(update={"entity_types": (*base.entity_types, *crowd)})


def _vary(types: tuple[Type, ...], unused: tuple[Type, ...], random: Random) -> tuple[Type, ...]:
    """Return a random share of the types, usually shuffled, with some unused types added and some renamed."""
    count = max(1, round(len(types) * random.choice((0.3, 0.8, 1, 1, 1, 1, 1))))
    kept = random.sample(types, count)
    if random.random() < 0.3:
        kept.sort(key=types.index)
    for extra in random.sample(unused, random.randint(0, len(unused))):
        kept.insert(random.randint(0, len(kept)), _rename(extra, random))
    by_label = {}  # Renaming can give two types the same label.
    for kept_type in kept:
        varied = _rename(kept_type, random) if random.random() < 0.25 else kept_type
        by_label[varied.label] = varied
    return tuple(by_label.values())


def _rename(original: Type, random: Random) -> Type:
    """Return the type under one of its aliases, or under its own label."""
    return original.model_copy(update={"label": random.choice((original.label, *original.aliases))})
