import json
import re
from types import SimpleNamespace

import pytest

from hygm_client.corpus.enrichment import enrich, enrich_episodes
from hygm_procedures.api.episodes import Segment
from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.api.spans import Extraction, Span
from hygm_procedures.core.settings import Settings
from hygm_procedures.corpus.artifacts import edge, node, nodes_of
from hygm_procedures.corpus.episode import Episode
from hygm_sidecar.embedding import SentenceEmbedder
from tests.support.command import hygm
from tests.support.episodes import backed, gi, insight, kg, person, quote, topic
from tests.support.hosts import Memgraph

MAYA, LIAM = person("Maya Hutchinson"), person("Liam Hutchinson")


class Capitals:
    """NER that takes each run of capitalised words for a person, or if it ends in Labs for an organisation."""

    def extract(self, _, texts):
        def spans(text):
            for match in re.finditer(r"[A-Z]\w+( [A-Z]\w+)*", text):
                label = "Organization" if match[0].endswith("Labs") else "Person"
                yield Span(label=label, start=match.start(), end=match.end(), confidence=0.8)

        return SimpleNamespace(extractions=[Extraction(entities=tuple(spans(text))) for text in texts])


@pytest.fixture(scope="module")
def minilm():
    return SentenceEmbedder(Settings())


def episode(*documents, **fields):
    files = {"kg" if "extraction" in document else "gi": document for document in documents}
    return Episode(episode_id=documents[0]["episode_id"], files=files, **fields)


def ends(document, edge_type):
    return sorted(link["to"] for link in document["edges"] if link["type"].startswith(edge_type))


@pytest.mark.parametrize(
    ("text", "known", "expected"),
    [
        ("so says Maya", [MAYA, LIAM], [MAYA["id"]]),
        ("so says Hutchinson", [MAYA], [MAYA["id"]]),
        ("so says Hutchinson", [MAYA, LIAM], []),
        ("in Dr. Liam Hutchinson's view", [MAYA, LIAM], [LIAM["id"]]),
        ("so says Maya Angelou", [MAYA, person("Maya")], []),
        ("so says MH", [person("Maya Hutchinson", aliases=["MH"])], [MAYA["id"]]),
        ("an apple a day", [node("org:apple", "Organization", name="Apple")], []),
        ("王伟说得对", [node("person:wang", "Person", name="王伟")], ["person:wang"]),
        ("Maya left for Nimbus Labs", [MAYA], ["org:nimbus-labs", MAYA["id"]]),
    ],
)
def test_an_insight_mentions_whom_a_name_fits_alone(minilm, text, known, expected):
    stored = [episode(kg("e1", *known)), episode(gi("e2", insight(1, text)))]
    assert ends(enrich_episodes(stored, minilm, Capitals())[1].document("gi"), "MENTIONS") == expected


def test_without_ner_only_whole_names_match(minilm):
    stored = [episode(gi("e1", MAYA, LIAM, insight(1, "Maya met Liam Hutchinson at Nimbus Labs")))]
    assert ends(enrich_episodes(stored, minilm, None)[0].document("gi"), "MENTIONS") == [LIAM["id"]]


@pytest.mark.parametrize(
    ("duration", "segments", "expected"),
    [(8000, [Segment(end=20)], 0.25), (None, [Segment(end=20)], 0.1), (None, None, 0.5), (1000, None, 1)],
)
def test_position_is_over_the_best_known_length(minilm, duration, segments, expected):
    items = [*backed(1, at=1000), quote(2, at=3000), edge("insight:1", "SUPPORTED_BY", "quote:2"), insight(2)]
    (result,) = enrich_episodes([episode(gi("e1", *items, duration_ms=duration), segments=segments)], minilm, None)
    hints = [claim["properties"].get("position_hint") for claim in nodes_of(result.document("gi"), "Insight")]
    assert hints == [expected, None]


def test_a_show_with_two_ids_becomes_one_node(client, minilm):
    for document in (kg("e1", show="feed-7"), gi("e1", show="by-title"), gi("e2", show="by-title")):
        client.corpus_load("c", document)
    enrich(client, "c", minilm, None)
    rows = client.query("MATCH (p:Podcast) OPTIONAL MATCH (p)-[:HAS_EPISODE]->(e) RETURN p.id, e.podcast_id")
    assert [tuple(row.values()) for row in rows] == [("podcast:feed-7", "podcast:feed-7")] * 2


def test_a_link_is_taken_back_when_a_namesake_arrives(client, minilm):
    client.corpus_load("c", gi("e1", MAYA, insight(1, "so says Hutchinson")))
    for expected in (1, 0):
        enrich(client, "c", minilm, Capitals())
        assert len(Memgraph(client).picture().edges("MENTIONS_PERSON")) == expected
        client.corpus_load("c", kg("e2", LIAM))


def test_two_shows_get_one_concept_from_the_real_sidecar_and_a_second_run_changes_nothing(client, uri, real_sidecar):
    for document in (
        kg("e1", topic("electric cars"), topic("sourdough baking"), MAYA, show="drive"),
        gi("e1", *backed(1, "Maya likes electric cars."), show="drive"),
        kg("e2", topic("electric vehicles"), topic("tax policy"), LIAM),
        gi("e2", *backed(1, "Hutchinson says that battery cars are getting cheaper.")),
    ):
        client.corpus_load("c", document)
    assert "2 changed" in hygm("corpus", "enrich", "--corpus", "c", "--uri", uri, HYGM_SIDECAR_URL=real_sidecar)

    picture = Memgraph(client).picture()
    concept = picture.node("Topic", is_concept=True).properties["id"]
    assert [link.end.properties["id"] for link in picture.edges("MENTIONS_PERSON")] == [MAYA["id"]]
    about = {link.end.properties["label"]: link.properties["confidence"] for link in picture.edges("ABOUT")}
    assert about.keys() == {"electric cars", "electric vehicles"}
    assert all(0.25 < confidence < 1 for confidence in about.values())
    assert [row.podcast for row in client.corpus_across_shows("c", "electric cars")] == ["Drive", "Tech"]
    for name in ("e1", "e2"):
        assert ends(json.loads(client.corpus_export("c", name, "kg").artifact), "RELATED_TO") == [concept]
    assert client.corpus_report("c").issues == []

    sidecar = Sidecar(Settings(sidecar_url=real_sidecar))
    assert enrich(client, "c", sidecar, sidecar) == (2, 0)
    assert Memgraph(client).picture() == picture
