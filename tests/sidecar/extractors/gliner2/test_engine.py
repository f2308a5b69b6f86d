"""The engine on a real checkpoint. Most of these tests guard against one pitfall of GLiNER2 2.1.0."""

from dataclasses import replace

import pytest
import torch
from gliner2.joint_ie import JointIE, JointIEConfig
from gliner2.joint_ie.optimizers import GreedyOptimizer

from hygm_procedures.core.errors import InvalidOntologyError, ModelUnavailableError, SidecarFailedError
from hygm_procedures.ontology.types import NodeType, Ontology, RelationType
from hygm_sidecar.checkpoints import Checkpoint
from hygm_sidecar.extractors import windows
from hygm_sidecar.extractors.gliner2 import stock
from hygm_sidecar.extractors.gliner2.schemas import compiled_schema
from tests.support.models import FACT, TEXT, bundled, counted, engine_for, facts

LONG = "Thanks, that helps. " * 30 + "By the way, I visited Kyoto last spring."


@pytest.fixture(params=["engine", "stock_engine"])
def either_engine(request):
    return request.getfixturevalue(request.param)


def read(engine, text, ontology=None):
    return engine.extract(ontology or bundled(), [text]).extractions[0]


def test_finds_a_fact_and_names_its_model(either_engine):
    reply = either_engine.extract(bundled(), [TEXT, "", "  "])
    assert reply.model == "stand-in"
    assert FACT in facts(reply.extractions[0], TEXT)
    assert [extraction.entities for extraction in reply.extractions[1:]] == [(), ()]


def test_each_of_many_short_lived_ontologies_is_answered_in_its_own_words(either_engine, stock_engine):
    for number in range(40):
        place = ("Location", "Place", "City")[number % 3]
        types = (NodeType(label="User"), NodeType(label="Person"), NodeType(label=place), NodeType(label=f"T{number}"))
        labels = {span.label for span in read(either_engine, TEXT, Ontology(entity_types=types)).entities}
        assert labels
        assert labels <= {node_type.label for node_type in types}
    assert not stock_engine.reader.joint._compiled_schemas


def test_an_ontology_is_compiled_once_for_its_content():
    assert compiled_schema(bundled()) is compiled_schema(Ontology.model_validate(bundled().as_document()))
    assert compiled_schema(bundled()) is not compiled_schema(bundled("longmemeval"))


def test_edges_from_user_survive_open_endpoints_over_many_types(either_engine, stock_engine):
    ontology = bundled().replace(relation_types=(RelationType(label="lives_in"),))
    extraction = read(either_engine, TEXT, ontology)
    assert FACT in facts(extraction, TEXT)
    assert extraction.entities[0].label == "User"

    usual = JointIEConfig(optimizer="greedy", relation_role_threshold=0.5)
    result = stock_engine.reader.joint.extract(TEXT, compiled_schema(ontology), config=usual)
    heads = {result.entity(relation.head).type for relation in result.relations}
    assert "User" not in heads, "GLiNER2's own caps no longer lose this edge"


def test_a_relation_under_the_threshold_is_left_out_however_sure_its_ends(either_engine, monkeypatch):
    assert read(either_engine, TEXT).relations
    if isinstance(either_engine.reader, stock.StockReader):
        owner, name = either_engine.reader.joint.model.relation_scorer, "forward"
    else:
        owner, name = either_engine.reader, "_score_pairs"
    score = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: torch.full_like(score(*arguments), -0.5))
    doubtful = read(either_engine, TEXT)
    assert len(doubtful.entities) >= 2
    assert not doubtful.relations


def test_a_relation_between_equals_is_not_declared_symmetric(engine):
    knows = RelationType(label="knows", start_labels=("User", "Person"), end_labels=("User", "Person"))
    ontology = bundled().replace(relation_types=(knows,))
    assert not compiled_schema(ontology).relation_specs["knows"].symmetric
    assert read(engine, "I met Priya yesterday.", ontology).entities


def test_an_infeasible_window_is_an_error_and_not_an_empty_result(stock_engine, monkeypatch):
    monkeypatch.setattr(GreedyOptimizer, "validate_solution", lambda *_: False)
    with pytest.raises(SidecarFailedError):
        read(stock_engine, TEXT)


def test_relation_scores_do_not_depend_on_the_rest_of_the_batch(stock_engine):
    def scores(joint, texts):
        config = replace(stock.CONFIG, batch_size=len(texts))
        edges = joint.batch_score(texts, compiled_schema(bundled()), config=config)[0].edges
        return {(edge.relation_type, edge.head, edge.tail): edge.logit for edge in edges}

    alone = scores(stock_engine.reader.joint, [TEXT])
    assert alone
    assert scores(stock_engine.reader.joint, [TEXT, LONG]) == pytest.approx(alone, abs=1e-3)
    assert scores(JointIE(stock_engine.reader.joint.model), [TEXT, LONG]) != pytest.approx(alone, abs=1e-3)


def test_a_url_at_the_end_does_not_take_in_the_appended_period(stock_engine):
    text = "See https://example.org/a"
    lattice = stock_engine.reader.joint.score(text, compiled_schema(bundled()))
    assert lattice.end_mappings[-1] == len(text) + 1
    url = next(mention for mention in lattice.mentions if (mention.start, mention.end) == (1, 2))
    sure = replace(lattice, mentions=(replace(url, logit=9.0, probability=0.99),), edges=())
    result = stock_engine.reader.joint._decode(sure, compiled_schema(bundled()), stock.CONFIG)
    (span,) = stock.as_extraction(result, len(text)).entities
    assert (span.start, span.end) == (4, len(text))


@pytest.mark.parametrize("junk", ["\ud83d", "\0", "\u200b", "\x1b"])
def test_a_character_with_no_tokens_costs_neither_the_result_nor_the_offsets(either_engine, junk):
    text = f"{junk} {TEXT} {junk}"
    assert FACT in facts(read(either_engine, text), text)


def test_markers_in_a_description_or_a_text_are_only_text(either_engine):
    plain = bundled()
    marked = plain.with_types(
        entry.replace(description="[E] a [SEP_TEXT]") if entry.label == "Event" else entry for entry in plain.types
    )
    assert compiled_schema(marked).entity_specs["Event"].description == "(E) a (SEP_TEXT)"
    text = f"[SEP_TEXT] [E]. {TEXT}"
    assert FACT in facts(read(either_engine, text, marked), text)


@pytest.mark.parametrize("text", ["東京大学" * 2000, "a." * 8000, "x" * 50_000], ids=["cjk", "dots", "one word"])
def test_windows_are_bounded_in_tokens_whatever_the_script(engine, text):
    cut = engine.windows(text)
    assert (cut[0].start, cut[-1].end) == (0, len(text))
    for start, end in cut:
        assert len(engine.words.tokenise(text[start:end]).ids) <= windows.MAX_TOKENS


def test_the_quadratic_word_pattern_only_ever_sees_short_runs(either_engine, monkeypatch):
    split, seen = either_engine.words._split, []

    def recording_split(text):
        seen.append(len(text))
        return split(text)

    monkeypatch.setattr(either_engine.words, "_split", recording_split)
    read(either_engine, "a." * 400)
    assert max(seen) == 100
    assert sum(seen) > 900, "the model's own pass must use this splitter too"


def test_a_fact_past_the_first_window_has_offsets_into_the_turn(engine):
    text = "Thanks, that helps a lot. " * 60 + TEXT
    assert len(engine.windows(text)) == 2
    assert FACT in facts(read(engine, text), text)


def test_a_catch_all_gives_way_to_a_type_that_can_stand_wherever_it_does(either_engine):
    text = "I really enjoy tennis, and the weather is nice here."
    not_allowed = bundled().with_types((*bundled().types, NodeType(label="Activity")))
    allowed = not_allowed.replace(
        relation_types=tuple(
            relation.replace(end_labels=(*relation.end_labels, "Activity"))
            if "Topic" in relation.end_labels
            else relation
            for relation in not_allowed.relation_types
        )
    )
    assert [read(either_engine, text, ontology).entities[-1].label for ontology in (not_allowed, allowed)] == [
        "Topic",
        "Activity",
    ]
    assert facts(read(either_engine, text, allowed), text) == {("I", "likes", "tennis")}


def test_an_ontology_too_large_for_a_prompt_is_refused(engine):
    types = tuple(NodeType(label=f"Kind{number}", description="one of very many kinds") for number in range(400))
    with pytest.raises(InvalidOntologyError, match="prompt of"):
        read(engine, TEXT, Ontology(entity_types=types))


def test_a_folder_that_is_no_checkpoint_is_a_coded_error(tmp_path):
    with pytest.raises(ModelUnavailableError, match="did not load"):
        engine_for(Checkpoint("empty", tmp_path))


def test_the_value_pass_reads_only_windows_that_could_hold_a_value(engine):
    def values_read(text):
        before = counted("hygm_windows_total", reading="values", source="model")
        read(engine, text)
        return counted("hygm_windows_total", reading="values", source="model") - before

    assert (values_read(TEXT), values_read("The laptop cost $900.")) == (0, 1)


def test_a_window_is_read_once_for_its_text_and_ontology_until_the_cache_is_cleared(stand_in):
    engine = engine_for(stand_in, result_cache_mb=1)

    def batches_for(text, ontology=None):
        before = counted("hygm_batches_total")
        assert FACT in facts(read(engine, text, ontology), text)
        return counted("hygm_batches_total") - before

    assert [batches_for(TEXT), batches_for(TEXT), batches_for(f"{TEXT} Hi.")] == [1, 0, 1]
    assert batches_for(TEXT, bundled("longmemeval")) == 1
    assert engine.clear_cache() == 3
    assert engine.words._cached_words_in.cache_info().currsize == 0
    assert batches_for(TEXT) == 1


def test_the_cache_is_bounded_and_keeps_nothing_that_was_under_way_when_it_was_cleared(stand_in, monkeypatch):
    engine = engine_for(stand_in, result_cache_mb=0.002)
    engine.extract(bundled(), [f"{TEXT} {letter}" for letter in "abcdefgh"])
    assert 0 < engine.clear_cache() < 5

    read_rows = engine.reader.read

    def clear_and_read(rows):
        engine.clear_cache()
        return read_rows(rows)

    monkeypatch.setattr(engine.reader, "read", clear_and_read)
    assert read(engine, TEXT).relations
    assert engine.clear_cache() == 0
