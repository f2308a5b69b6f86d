"""Loads an episode from its transcript."""

from neo4j import Transaction

from hygm_client.client import Client
from hygm_client.corpus import drafting, models
from hygm_client.corpus.authoring import Author
from hygm_client.terminal.printing import Track
from hygm_procedures.api.sidecar_client import Model
from hygm_procedures.core.settings import Settings
from hygm_procedures.corpus.artifacts import Json


def ingest(client: Client, corpus: str, author: Author, model: Model, settings: Settings, track: Track) -> Json:
    """Both files or neither. With an LLM in the settings it drafts insights too. Gives the GI file."""
    transcript = author.transcript
    parts = list(drafting.parts(transcript))
    spans: dict[str, list[models.Named]] = {}
    for part in track(parts, "Finding entities"):
        lines = transcript.text[part.start : part.end].splitlines()
        spans |= models.recognise(model, (transcript.without_speaker(line) for line in lines))
    kg = author.kg(spans, model.info().model)
    if settings.llm_url:
        drafts = {part: drafting.draft(settings, transcript, part) for part in track(parts, "Drafting insights")}
        gi = author.gi(drafts, settings.llm_model or "unnamed")
    else:
        gi = author.gi({}, "none")
    segments = [
        {"start": cue.start_ms / 1000, "end": cue.end_ms / 1000, "speaker_label": cue.speaker, "text": cue.text}
        for cue in transcript.cues
    ]

    def load(transaction: Transaction) -> None:
        client.using(transaction).corpus_load(corpus, kg)
        client.using(transaction).corpus_load(corpus, gi, transcript=transcript.text, segments=segments)

    client.transact(load)
    return gi
