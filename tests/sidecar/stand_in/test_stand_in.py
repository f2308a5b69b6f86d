import json
import re
import shutil
import subprocess
import sys
from calendar import day_name, month_name
from importlib.resources import files
from itertools import islice
from random import Random

import pytest
import torch
import yaml
from gliner2.joint_ie import JointIE, JointIEConfig, JointSchema, compile_schema

from hygm_sidecar.stand_in import cache, grammar, lexicon, model, training, vocabularies
from hygm_sidecar.stand_in.batches import Batches
from hygm_sidecar.stand_in.encoding import encode
from hygm_sidecar.stand_in.turns import WINDOW_WORDS, turns
from tests.support.data import ROOT

SAMPLE = json.loads(files("hygm_client.local.demo").joinpath("sample.json").read_text(encoding="utf-8"))
CONTENTS = [message["content"] for session in SAMPLE for message in session["messages"]]
SAMPLE_FACTS = json.loads((ROOT / "tests/support/sample_facts.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def untrained():
    return model.build()


@pytest.fixture(scope="module")
def rules(untrained):
    return grammar.load() | lexicon.rules(untrained.processor.tokenizer.get_vocab())


@pytest.fixture(scope="module")
def generated(rules):
    return list(islice(turns(rules, Random(0)), 10000))


def words(text):
    return re.findall(r"\w+", text.lower())


def phrase(text):
    return f" {' '.join(words(text))} "


def facts_of(statement):
    rules = dict.fromkeys(["user_statement", "rambling_statement", "assistant_statement"], grammar.parse(statement))
    turn = next(turns(rules, Random(0)))
    return {
        (turn.text[fact.head.start : fact.head.end], fact.relation, turn.text[fact.tail.start : fact.tail.end])
        for fact in turn.facts
    }


def test_turns_follow_the_seed(rules, generated):
    assert list(islice(turns(rules, Random(0)), 200)) == generated[:200]
    assert list(islice(turns(rules, Random(1)), 200)) != generated[:200]


def test_batches_follow_the_seed(untrained):
    first, again = (next(iter(Batches(untrained.processor, Random(0)))) for _ in range(2))
    assert first.vocabulary == again.vocabulary
    for name in ("ids", "positions", "spans", "pairs"):
        assert torch.equal(getattr(first, name), getattr(again, name))


@pytest.mark.parametrize(
    ("statement", "facts"),
    [
        ("{user=I *} saw {city=Accra visited}.", {("I", "visited", "Accra")}),
        ("{company=Roche works_for} hired {person=Eli *}.", {("Eli", "works_for", "Roche")}),
        (
            "{person=Eli *} and {user=I +} [use/uses] {software=Vim uses}.",
            {("Eli", "uses", "Vim"), ("I", "uses", "Vim")},
        ),
        (
            "{user=my *} son {person=Eli knows *} is in {city=Riga lives_in}.",
            {("my", "knows", "Eli"), ("Eli", "lives_in", "Riga")},
        ),
        ("the {event=gala} was {date=today event:happened_on}.", {("gala", "happened_on", "today")}),
        ("my {unnamed=boss *} [live/lives] in {city=Riga lives_in}.", set()),
    ],
)
def test_spans_cut_the_text_that_the_slots_wrote(statement, facts):
    assert facts_of(statement) == facts


def test_mentions_are_whole_words_and_do_not_overlap(untrained, generated):
    for turn in generated:
        _, starts, ends = zip(*untrained.processor.word_splitter(turn.text), strict=True)
        reached = 0
        for mention in turn.mentions:
            assert mention.start in starts, turn
            assert mention.end in ends, turn
            assert mention.start >= reached, turn
            reached = mention.end
        assert {end for fact in turn.facts for end in (fact.head, fact.tail)} <= set(turn.mentions)


def test_a_batch_points_the_user_type_at_the_users_words(untrained):
    user_words = set()
    for batch in islice(Batches(untrained.processor, Random(0)), 30):
        covers = [entity.covers for entity in batch.vocabulary.entity_types]
        for row, query, start, end in batch.spans.tolist():
            if covers[query : query + 1] == [("user",)]:
                user_words.add(untrained.processor.tokenizer.decode(batch.ids[batch.words[row, start:end]]))
    assert {"i", "my", "we", "you"} <= user_words <= {"i", "my", "me", "we", "our", "you", "your"}


def test_turns_run_up_to_a_full_window_with_and_without_facts(generated):
    lengths = [(len(re.findall(r"\w+|\S", turn.text)), bool(turn.facts)) for turn in generated]
    assert 0.95 * WINDOW_WORDS < max(length for length, _ in lengths) <= WINDOW_WORDS
    assert {has_facts for length, has_facts in lengths if length > WINDOW_WORDS / 2} == {True, False}


def test_the_grammar_writes_exactly_what_the_types_cover(generated):
    listed = vocabularies.load().values()
    kinds = {kind for vocabulary in listed for entity in vocabulary.entity_types for kind in entity.covers}
    relations = {name for vocabulary in listed for relation in vocabulary.relation_types for name in relation.covers}
    assert {mention.kind for turn in generated for mention in turn.mentions} == kinds
    assert {fact.relation for turn in generated for fact in turn.facts} == relations


@pytest.mark.parametrize("name", ["default", "longmemeval"])
def test_vocabularies_include_the_bundled_ontology_and_many_variants(name):
    core, document = (
        yaml.safe_load(files("hygm_ontologies").joinpath(f"{file}.yaml").read_text("utf-8")) for file in ("core", name)
    )
    entries = core["entity_types"] + document["entity_types"] + document["relation_types"]
    bundled = tuple(dict.fromkeys(entry["label"] for entry in entries))
    drawn = {
        tuple(entry.label for entry in vocabulary.entity_types + vocabulary.relation_types)
        for vocabulary in islice(vocabularies.vocabularies(Random(0)), 200)
    }
    assert bundled in drawn
    assert len(drawn) > 100


def test_the_data_holds_none_of_the_samples_names(generated):
    names = {end for head, _, tail in SAMPLE_FACTS for end in (head, tail)} - {"User"}
    names |= set(re.findall(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*", " ".join(CONTENTS))) - {*month_name, *day_name}
    written = phrase(" ".join(file.read_text("utf-8") for file in cache.RECIPE.glob("*.yaml")))
    mentioned = {phrase(turn.text[mention.start : mention.end]) for turn in generated for mention in turn.mentions}
    assert {name for name in names if phrase(name) in written or phrase(name) in mentioned} == set()


def test_the_data_holds_none_of_the_samples_sentences(generated):
    sentences = [sentence for content in CONTENTS for sentence in re.split(r"(?<=[.!?])\s+", content)]
    text = phrase(" ".join(turn.text for turn in generated))
    # Shorter ones are stock phrases, such as thanks.
    assert [sentence for sentence in sentences if len(words(sentence)) > 3 and phrase(sentence) in text] == []


def test_training_encodes_a_sequence_as_inference_does(untrained):
    lengths = [150, 9, 33]
    ids = torch.randint(2000, 20000, (sum(lengths),), generator=torch.Generator().manual_seed(0))
    positions = torch.cat([torch.arange(length) + model.FIRST_POSITION for length in lengths])
    with torch.no_grad():
        packed = encode(untrained.encoder, ids, positions, torch.repeat_interleave(torch.tensor(lengths)))
        apart = [untrained.encoder(input_ids=part[None]).last_hidden_state[0] for part in ids.split(lengths)]
    torch.testing.assert_close(packed, torch.cat(apart), atol=1e-3, rtol=0)


def test_two_steps_quietly_leave_one_small_checkpoint_that_loads(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(training, "STEPS", 2)
    folder, steps = cache.folder(tmp_path / "cache"), []
    training.train(folder, lambda done, total: steps.append((done, total)))

    assert capfd.readouterr() == ("", "")
    assert steps == [(1, 2), (2, 2)]
    assert list(folder.parent.iterdir()) == [folder]
    assert sum(file.stat().st_size for file in folder.rglob("*")) < 50e6
    schema = compile_schema(JointSchema().entity("Person"))
    result = JointIE.from_pretrained(str(folder)).extract("word " * 600, schema, config=JointIEConfig("greedy"))
    assert result.feasible


def test_a_changed_recipe_gets_another_folder(tmp_path, monkeypatch):
    before = cache.folder(tmp_path)
    monkeypatch.setattr(cache, "RECIPE", shutil.copytree(cache.RECIPE, tmp_path / "recipe"))
    assert cache.folder(tmp_path) == before
    (cache.RECIPE / "names.yaml").write_text("town: Accra")
    assert cache.folder(tmp_path) != before


def test_finding_the_folder_does_not_import_torch():
    code = "import sys, hygm_sidecar.stand_in.cache; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
