"""Links insights to the people and organisations that they name."""

from collections.abc import Mapping, Sequence

from hygm_client.corpus.editing import define, link
from hygm_client.corpus.models import Named
from hygm_client.corpus.names import PREFIXES, Names, new_node
from hygm_procedures.corpus.artifacts import Json, nodes_of, text_of
from hygm_procedures.corpus.episode import Episode
from hygm_procedures.facts.identity import is_lowercase

EDGES = {"Person": "MENTIONS_PERSON", "Organization": "MENTIONS_ORG"}


def known_names(episodes: Sequence[Episode], spans: Mapping[str, list[Named]]) -> Names:
    """With the organisations that NER found and the corpus lacks, the longest first so that their parts fit them."""
    names = Names()
    for document in (each for episode in episodes for each in episode.documents()):
        for node in nodes_of(document, *PREFIXES):
            names.add(node)
    found = {text[each.start : each.end] for text in spans for each in spans[text] if each.label == "Organization"}
    for name in sorted(found, key=lambda name: (-len(name), name)):
        if any(map(str.isalpha, name)) and not is_lowercase(name) and not names.fitting(name):
            names.add(new_node("Organization", name))
    return names


def link_mentions(gi: Json, names: Names, spans: Mapping[str, list[Named]]) -> None:
    for insight in nodes_of(gi, "Insight"):
        text = text_of(insight, "text")
        for node_id, confidence in sorted(names.mentioned_in(text, spans.get(text, ())).items()):
            define(gi, names.nodes[node_id])
            link(gi, insight["id"], EDGES[names.nodes[node_id]["type"]], node_id, confidence=round(confidence, 2))
