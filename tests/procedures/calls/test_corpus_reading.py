import pytest

from hygm_procedures.corpus.artifacts import edge, node
from tests.support.episodes import backed, gi, insight, person, topic

CONCEPT = node("concept:topic-cars", "Topic", label="cars", slug="cars", is_concept=True)


def saying(number, text, speaker, about, at=0):
    return [
        *backed(number, text, at),
        person(speaker),
        topic(about),
        edge(f"quote:{number}", "SPOKEN_BY", person(speaker)["id"]),
        edge(f"insight:{number}", "ABOUT", topic(about)["id"]),
    ]


@pytest.fixture
def loaded(host):
    def member(label):
        return CONCEPT, edge(topic(label)["id"], "RELATED_TO", CONCEPT["id"])

    unbacked = insight(9, "Unbacked."), edge("insight:9", "ABOUT", "topic:evs")
    early = [*saying(1, "Second.", "Maya", "Autos", 9000), *saying(2, "First.", "Maya", "Autos", 10)]
    late = [*saying(1, "Third.", "Maya", "EVs"), *saying(2, "Not hers.", "Liam", "EVs", 5), *unbacked]
    host.call("load", "c", gi("a", *late, *saying(3, "Off topic.", "Maya", "Soil"), *member("EVs"), show="drive"))
    host.call("load", "c", gi("b", *early, *member("Autos"), date="2023-01-01T00:00:00Z"))
    return host


def test_positions_are_one_persons_words_on_a_concept_in_time_order(loaded):
    rows = loaded.rows("positions", "c", "maya", "topic:evs")
    assert [row["text"] for row in rows] == ["First.", "Second.", "Third."]
    assert [(quote["text"], quote["speaker"], quote["timestamp_start_ms"]) for quote in rows[0]["quotes"]] == [
        ("First.", "Maya", 10)
    ]
    assert loaded.rows("positions", "c", "Nobody", "EVs") == loaded.rows("positions", "other", "Maya", "EVs") == []


def test_across_shows_gives_only_grounded_insights_by_show(loaded):
    assert [(row["podcast"], row["text"]) for row in loaded.rows("across_shows", "c", "cars")] == [
        ("Drive", "Third."),
        ("Drive", "Not hers."),
        ("Tech", "First."),
        ("Tech", "Second."),
    ]
