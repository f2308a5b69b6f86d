"""`extract`: what an ingest would find."""

from collections.abc import Iterator
from datetime import UTC, datetime

from hygm_procedures.api.turns import Turn, parse_turns
from hygm_procedures.api.values import as_properties
from hygm_procedures.calls.annotating import annotated
from hygm_procedures.calls.context import Context, Options, Row
from hygm_procedures.calls.ingesting import extracted
from hygm_procedures.core.times import Time
from hygm_procedures.facts.identity import THE_USER, Identity
from hygm_procedures.facts.turn_facts import TurnFacts, build_facts
from hygm_procedures.ontology.vocabulary import Vocabulary
from hygm_procedures.store.versions.versions import starting_version


class ExtractOptions(Options):
    started_at: Time | None = None
    version: int | None = None


def extract(context: Context, user: object, turns: object, options: object = None) -> list[Row]:
    given, chosen = parse_turns(turns), ExtractOptions.of(options)
    if user is None:
        version = starting_version(context.settings)
    else:
        version = context.open(user)[1].get_or_adopted(chosen.version)
    vocabulary = Vocabulary(version.catalog, lambda _: version.catalog)
    places = {turn_id: (position, datetime.now(UTC)) for position, turn_id in enumerate(given)}
    turns_read, _ = annotated(context.sidecar, version.catalog, extracted(context, "", given, places, version))
    return [row for turn in turns_read for row in _preview(turn, build_facts(turn, vocabulary))]


def _preview(turn: Turn, derived: TurnFacts) -> Iterator[Row]:
    def end(name: str, identity: Identity | None) -> Row:
        text = identity and ("User" if identity == THE_USER else derived.entities[identity].text)
        return {name: text, f"{name}_type": identity and identity.label}

    def row(head: Identity, relation: str | None, tail: Identity | None, **rest: object) -> Row:
        return {**end("head", head), "relation": relation, **end("tail", tail), "turn": turn.position, **rest}

    for fact in derived.facts.values():
        conformant = fact.violation is None
        yield row(
            fact.head,
            fact.relation,
            fact.tail,
            confidence=fact.confidence,
            evidence=fact.evidence,
            stance=fact.stance,
            value=as_properties(tail.value)["value"] if (tail := derived.entities.get(fact.tail)) else None,
            conformant=conformant,
        )
    linked = {identity for fact in derived.facts.values() for identity in (fact.head, fact.tail)}
    for identity, entity in derived.entities.items():
        if identity not in linked:
            yield row(
                identity,
                None,
                None,
                confidence=entity.confidence,
                evidence=None,
                stance=None,
                value=as_properties(entity.value)["value"],
                conformant=identity.declared,
            )
