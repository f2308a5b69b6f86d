"""Links insights to the people and organisations that they name."""

from collections.abc import Mapping, Sequence

from hygm_client.corpus.documents import add_edge, add_node
from hygm_client.corpus.model_calls import EntitySpan
from hygm_client.corpus.names import ID_PREFIXES, NameIndex, has_a_letter, named_node
from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.facts.identity import is_lowercase

MENTION_EDGE_TYPES = {"Person": "MENTIONS_PERSON", "Organization": "MENTIONS_ORG"}


def index_names(episodes: Sequence[Episode], spans_by_text: Mapping[str, list[EntitySpan]]) -> NameIndex:
    """Return an index of the corpus's people and organisations, and of the new organisations that the model found."""
    names = NameIndex()
    for episode in episodes:
        for document in episode.documents():
            for entity in nodes_of(document, *ID_PREFIXES):
                names.add(entity)

    organisations: set[str] = set()
    for text, spans in spans_by_text.items():
        organisations.update(text[span.start : span.end] for span in spans if span.label == "Organization")
    # The longest names come first, so that "Nimbus" matches "Nimbus Labs" instead of becoming a second organisation.
    for name in sorted(organisations, key=lambda name: (-len(name), name)):
        if has_a_letter(name) and not is_lowercase(name) and not names.matching_ids(name):
            names.add(named_node("Organization", name))
    return names


def link_mentions(gi: Json, names: NameIndex, spans_by_text: Mapping[str, list[EntitySpan]]) -> None:
    """Add to a GI document an edge from each insight to each person or organisation that it names."""
    for insight in nodes_of(gi, "Insight"):
        text = text_of(insight, "text")
        confidences = names.mentioned_in(text, spans_by_text.get(text, ()))
        for node_id, confidence in sorted(confidences.items()):
            entity = names.nodes[node_id]
            add_node(gi, entity)
            add_edge(gi, insight["id"], MENTION_EDGE_TYPES[entity["type"]], node_id, confidence=round(confidence, 2))
