import json

from tests.support.command import hygm_in_process

CHAT = [
    {"role": "user", "content": "I visited Graz"},
    {"role": "assistant", "content": "I visited Porto"},
    {"role": "user", "content": "Rex is asleep \x1b[2J"},
]
ONTOLOGY = """
entity_types: [{label: City}, {label: Pet}, {label: Firm}]
relation_types: [{label: visited, end_labels: [City]}]
"""


def test_a_preview_shows_facts_coverage_and_what_was_dropped_with_no_database(sidecar, tmp_path):
    (tmp_path / "mine.yaml").write_text(ONTOLOGY)
    command = ("preview", "-", "--ontology", tmp_path / "mine.yaml")
    options = {"stdin": json.dumps(CHAT), "HYGM_SIDECAR_URL": sidecar.url, "HYGM_URI": "bolt://127.0.0.1:1"}
    findings, _ = json.JSONDecoder().raw_decode(hygm_in_process(*command, "--json", **options))
    assert [(fact["relation"], fact["tail"], fact["tail_type"]) for fact in findings["facts"]] == [
        ("visited", "Graz", "City")
    ]
    assert (findings["turns_with_a_fact"], findings["turns_with_a_mention"]) == (1, 3)
    assert findings["unlinked"] == ["Porto (City)", "Rex (Pet)"]
    assert "Firm" in findings["report"]["unused_types"]
    assert {drop["reason"]: drop["examples"] for drop in findings["dropped"]} == {
        "assistant": ["I"],
        "dropped_end": ["I visited Porto"],
    }
    output = hygm_in_process(*command, "--html", tmp_path / "page.html", **options)
    assert "Of 3 turns in 1 sessions, 3 have a mention and 1 a fact." in output
    assert "the assistant, who has no node" in output
    assert "Graz" in (tmp_path / "page.html").read_text(encoding="utf-8")
