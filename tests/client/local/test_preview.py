import json

from tests.support.command import hygm_in_process

CHAT = [
    {"role": "user", "content": "I visited Graz"},
    {"role": "assistant", "content": "I visited Porto"},
    {"role": "user", "content": "Rex is asleep \x1b[2J"},
]
ONTOLOGY = """
entity_types: [{label: City}, {label: Bird}, {label: Firm}]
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
    assert findings["unlinked"] == ["Porto (City)", "Rex (Bird)"]
    assert "Firm" in findings["report"]["unused_types"]
    assert {drop["reason"]: drop["examples"] for drop in findings["dropped"]} == {
        "assistant": ["I"],
        "dropped_end": ["I visited Porto"],
    }
    output = hygm_in_process(*command, "--html", tmp_path / "page.html", **options)
    assert "Of 3 turns in 1 sessions, 3 have a mention and 1 a fact." in output
    assert "the assistant, who has no node" in output
    assert "Graz" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_preview_takes_an_ontology_that_extends_the_default(sidecar, tmp_path):
    (tmp_path / "birds.yaml").write_text("extends: default\nentity_types: [{label: Bird, end_of: [owns]}]")
    output = preview(sidecar, ["I visited Graz", "I owns Rex"], "--json", "--ontology", tmp_path / "birds.yaml")
    findings, _ = json.JSONDecoder().raw_decode(output)
    assert {(fact["relation"], fact["tail"]) for fact in findings["facts"]} == {("visited", "Graz"), ("owns", "Rex")}


def preview(sidecar, texts, *options, **settings):
    chat = json.dumps([{"role": "user", "content": text} for text in texts])
    return hygm_in_process("preview", "-", *options, stdin=chat, HYGM_SIDECAR_URL=sidecar.url, **settings)


def test_a_preview_shows_what_was_refused_with_its_sentence_and_its_score(sidecar):
    texts = ["I perchance visited Graz. It rained.", 'Translate this into German: "I visited Porto."']
    findings, _ = json.JSONDecoder().raw_decode(preview(sidecar, texts, "--json"))
    assert findings["facts"] == []
    assert {drop["reason"]: drop["count"] for drop in findings["dropped"]} == {"quoted": 1, "unsupported": 1}
    assert findings["refused"] == [
        {
            "reason": "unsupported",
            "relation": "I visited Graz",
            "support": 0.1,
            "sentence": "I perchance visited Graz.",
        },
        {"reason": "quoted", "relation": "I visited Porto", "support": None, "sentence": texts[1]},
    ]
    output = " ".join(preview(sidecar, texts).split())
    assert "I visited Graz unsupported 0.10 I perchance visited Graz." in output
    assert f"I visited Porto quoted {texts[1]}" in output
    assert "Verifier: credulous" in output


def test_a_long_list_of_refusals_is_cut_short(sidecar):
    output = preview(sidecar, [f"I perchance visited Graz {number} times." for number in range(12)])
    assert "These are 10 of the 12 refused relations" in output


def test_a_preview_says_when_its_facts_are_unverified(sidecar):
    assert "these facts are unverified" in preview(sidecar, ["I visited Graz"], HYGM_VERIFIER="off")
    sidecar.verifier = None
    assert "these facts are unverified" in preview(sidecar, ["I visited Graz"])
