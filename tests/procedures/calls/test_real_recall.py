"""Recall with real embedding models, and with the real reranker."""

import pytest

from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.calibration import ANSWERS
from hygm_sidecar.embedding import SentenceEmbedder
from hygm_sidecar.reranking import Reranker
from tests.support.hosts import Embedded
from tests.support.turns import said

E5 = "intfloat/e5-small-v2"
MODELS = {
    "default": {},
    "E5 without prompts": {"embedding_model": E5},
    "E5": {"embedding_model": E5, "embedding_query_prompt": "query: ", "embedding_passage_prompt": "passage: "},
}
NOW = "2025-06-12T10:00:00Z"
SMALL_TALK = [
    "The kettle is broken again.",
    "I work night shifts as a nurse.",
    "My sister is getting married in the autumn.",
    "We adopted a spaniel from the shelter.",
    "I can never get sourdough to rise.",
    "The train to work was late twice.",
    "I am allergic to peanuts.",
    "Our landlord wants to sell the flat.",
]


@pytest.fixture(scope="module", params=MODELS)
def embedder(request):
    loaded = SentenceEmbedder(Settings(device="cpu", **MODELS[request.param]))
    try:
        loaded.embed(["Hello"])
    except ModelUnavailableError as error:
        pytest.skip(f"the weights cannot be had: {error}")
    return loaded


@pytest.fixture
def host(embedder, sidecar, monkeypatch):
    """A host in this process, whose user has made some small talk in January."""
    monkeypatch.setattr(Sidecar, "embed", lambda _, texts: embedder.embed(texts))
    monkeypatch.setattr(Sidecar, "embed_queries", lambda _, texts: embedder.embed_queries(texts))
    host = Embedded(HYGM_SIDECAR_URL=sidecar.url)
    for day, text in enumerate(SMALL_TALK, 1):
        host.call("ingest", "ada", day, [said(text, at=f"2025-01-{day:02}")])
    return host


def found(host, text, **options):
    return [row["text"] for row in host.rows("recall", "ada", text, {"now": NOW} | options)]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("Do I have a dog?", "spaniel"),
        ("Which foods must I avoid?", "peanuts"),
        ("I felt sick yesterday after a biscuit. Am I allergic to anything?", "peanuts"),
        ("I was born in 1990. When is the wedding?", "married"),
    ],
)
def test_a_question_finds_its_answer_whatever_time_it_mentions(host, question, word):
    host.call("ingest", "ada", "recent", [said("Lovely sunshine outside.", at="2025-06-11T09:00Z")])
    assert any(word in text for text in found(host, question, limit=2))


@pytest.mark.parametrize("question", ["How do black holes evaporate?", "Explain Rust's borrow checker."])
def test_a_question_that_nothing_bears_on_gives_few_rows(host, question):
    host.call("ingest", "ada", "more", [said(text) for text in ANSWERS.values()])
    assert len(found(host, question)) <= 3


@pytest.mark.parametrize("when", ["this week", "on Tuesday", "on 2025-06-10", "in the past 3 days", "two days ago"])
def test_a_time_means_its_days_and_not_the_turns_that_use_the_same_words(host, when):
    host.call(
        "ingest",
        "ada",
        "old",
        [said(f"What I did {when} was paint the hall.".replace("06-10", "02-04"), at="2025-02-04")],
    )
    host.call("ingest", "ada", "new", [said("I mended the fence.", at="2025-06-10T18:00Z")])
    assert found(host, f"What did I do {when}?")[0] == "I mended the fence."


def test_a_named_speaker_beats_another_who_uses_the_questions_words(host):
    lines = {"Omar": "I will bring the salad.", "Priya": "Then I'll take care of the drinks."}
    host.call("ingest", "ada", "s", [said(text, role="participant", speaker=name) for name, text in lines.items()])
    assert found(host, "What will Priya bring?")[0] == lines["Priya"]
    assert found(host, "What will Omar bring?")[0] == lines["Omar"]


def test_what_another_says_of_a_named_speaker_is_still_found(host):
    lines = [
        ("Priya", "Morning all, the coffee is ready."),
        ("Omar", "Dana is Priya's new manager."),
        ("Priya", "Yes."),
    ]
    host.call("ingest", "ada", "s", [said(text, role="participant", speaker=name) for name, text in lines])
    assert found(host, "Who is Priya's manager?")[0] == "Dana is Priya's new manager."


def test_a_bare_reply_comes_first_with_its_question(host):
    host.call("ingest", "ada", "s", [said("Which city did you grow up in?", role="assistant"), said("Tromsø.")])
    assert found(host, "Where did I grow up?")[0] == 'Tromsø. (in reply to "Which city did you grow up in?")'


def test_the_reranker_reorders_the_best_passages_and_its_failure_is_a_warning(host, embedder, monkeypatch):
    def announcing(_, texts):
        return embedder.embed_queries(texts).model_copy(update={"reranker": "one"})

    question = "What broke?"
    host.call("ingest", "ada", "s", [said("The toaster broke."), said("My old bicycle lamp broke.")])
    first, second, *_ = found(host, question)
    monkeypatch.setattr(Sidecar, "embed_queries", announcing)
    row = host.rows("recall", "ada", question)[0]
    assert (row["text"], "without the reranker" in row["warnings"][0]) == (first, True)
    monkeypatch.setattr(Sidecar, "rerank", lambda _, query, texts: [float(text == second) for text in texts])
    assert found(host, question)[:2] == [second, first]


@pytest.mark.parametrize(("question", "share"), [("What broke?", 0.5), ("What did you say broke?", 1)])
def test_the_reranker_keeps_the_preference_for_people(host, embedder, monkeypatch, question, share):
    def scores():
        return {row["text"]: row["score"] for row in host.rows("recall", "ada", question)}

    own, echo = "The toaster broke.", "Sorry that your lamp broke."
    host.call("ingest", "ada", "s", [said(own), said(echo, role="assistant")])
    before = scores()
    reply = embedder.embed_queries([question]).model_copy(update={"reranker": "one"})
    monkeypatch.setattr(Sidecar, "embed_queries", lambda *_: reply)
    monkeypatch.setattr(Sidecar, "rerank", lambda _, query, texts: [float(text in (own, echo)) for text in texts])
    after = scores()
    assert after[own] > before[own]
    assert after[echo] - before[echo] == pytest.approx(share * (after[own] - before[own]))


def test_the_real_reranker_scores_an_answer_above_a_lookalike():
    reranker = Reranker(Settings(reranker="cross-encoder/ms-marco-MiniLM-L6-v2", device="cpu"))
    try:
        scores = reranker.score("How old is my cat?", ["My cat is nine years old.", "How old is this house?"])
    except ModelUnavailableError as error:
        pytest.skip(f"the weights cannot be had: {error}")
    assert scores[0] > scores[1]
