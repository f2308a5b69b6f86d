"""`hygm corpus ingest`: loads an episode from its transcript."""

from neo4j import Transaction

from hygm_client.client import Client
from hygm_client.corpus.authoring import Author
from hygm_client.corpus.insight_drafts import draft_insights, split_into_parts
from hygm_client.corpus.model_calls import EntitySpan, find_entities
from hygm_client.terminal.printing import Track
from hygm_procedures.api.sidecar_client import Model
from hygm_procedures.core.settings import Settings
from hygm_procedures.corpus.artifacts import Json


def ingest(client: Client, corpus: str, author: Author, model: Model, settings: Settings, track: Track) -> Json:
    """Build an episode's KG and GI documents, load both in one transaction, and return the GI document.

    Insights are drafted only if the settings name an LLM.
    """
    transcript = author.transcript
    parts = list(split_into_parts(transcript))

    spans_by_text: dict[str, list[EntitySpan]] = {}
    for part in track(parts, "Finding entities"):
        lines = transcript.text[part.start : part.end].splitlines()
        spans_by_text |= find_entities(model, [transcript.without_speaker(line) for line in lines])
    kg = author.build_kg(spans_by_text, model.info().model)

    if settings.llm_url:
        drafts = {part: draft_insights(settings, transcript, part) for part in track(parts, "Drafting insights")}
        gi = author.build_gi(drafts, settings.llm_model or "unnamed")
    else:
        gi = author.build_gi({}, "none")

    segments = [
        {"start": cue.start_ms / 1000, "end": cue.end_ms / 1000, "speaker_label": cue.speaker, "text": cue.text}
        for cue in transcript.cues
    ]

    def load(transaction: Transaction) -> None:
        client.using(transaction).corpus_load(corpus, kg)
        client.using(transaction).corpus_load(corpus, gi, transcript=transcript.text, segments=segments)

    client.transact(load)
    return gi
