"""KG and GI files, written inline."""

import json
from collections import Counter

from jsonschema import validators

from hygm_procedures.corpus.artifacts import edge, node
from tests.support.data import public


def kg(episode, *items, show="tech", date="2024-01-01T00:00:00Z", **episode_properties):
    header = {"model_version": "stub", "extracted_at": "2024-01-01T00:00:00Z", "transcript_ref": "t.txt"}
    return {"schema_version": "2.0", "extraction": header} | _body(episode, items, show, date, episode_properties)


def gi(episode, *items, show="tech", date="2024-01-01T00:00:00Z", **episode_properties):
    header = {"schema_version": "3.0", "model_version": "stub", "prompt_version": "1"}
    return header | _body(episode, items, show, date, episode_properties)


def person(name, **properties):
    return node(f"person:{name.lower().replace(' ', '-')}", "Person", name=name, **properties)


def topic(label):
    name = label.lower().replace(" ", "-")
    return node(f"topic:{name}", "Topic", label=label, slug=name)


def insight(number, text="It works.", **properties):
    return node(f"insight:{number}", "Insight", text=text, **{"grounded": True} | properties)


def quote(number, text="It works.", at=0, **properties):
    places = {"char_start": 0, "char_end": len(text), "timestamp_start_ms": at, "timestamp_end_ms": at + 1000}
    return node(f"quote:{number}", "Quote", text=text, transcript_ref="t.txt", **places | properties)


def backed(number, text="It works.", at=0, **quote_properties):
    """Return an insight, its quote and the edge between them."""
    support = edge(f"insight:{number}", "SUPPORTED_BY", f"quote:{number}")
    return insight(number, text), quote(number, text, at, **quote_properties), support


def violations(path):
    """Count the places where a KG or GI file breaks its published schema. `is_concept`, which it lacks, is ignored."""
    layer = path.suffixes[-2].removeprefix(".")
    schema = json.loads(public(f"podcast_scraper/schemas/{layer}.schema.json").read_text())
    validator = validators.validator_for(schema)(schema)
    document = json.loads(path.read_text())
    for file_node in document["nodes"]:
        file_node["properties"].pop("is_concept", None)
    return Counter(error.json_path for error in validator.iter_errors(document))


def _body(episode, items, show, date, episode_properties):
    items = [
        node(f"podcast:{show}", "Podcast", title=show.title(), rss_url=f"https://example.org/{show}"),
        node(
            f"episode:{episode}",
            "Episode",
            podcast_id=f"podcast:{show}",
            title=episode,
            publish_date=date,
            **episode_properties,
        ),
        edge(f"podcast:{show}", "HAS_EPISODE", f"episode:{episode}"),
        *items,
    ]
    return {
        "episode_id": episode,
        "nodes": [item for item in items if "id" in item],
        "edges": [item for item in items if "from" in item],
    }
