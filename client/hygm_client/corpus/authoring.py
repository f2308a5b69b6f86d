"""Builds an episode's KG and GI documents from its transcript and from what the models found in it."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime

from hygm_client.corpus.details import Details
from hygm_client.corpus.documents import add_edge, add_node
from hygm_client.corpus.episode_entities import EpisodeEntities, is_proper_name
from hygm_client.corpus.insight_drafts import PROMPT_VERSION, Draft, TextRange, find_quote
from hygm_client.corpus.mentions import MENTION_EDGE_TYPES
from hygm_client.corpus.model_calls import EntitySpan
from hygm_client.corpus.names import ID_PREFIXES
from hygm_client.corpus.position_hints import position_hint
from hygm_client.corpus.transcripts import Transcript
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.corpus import ids
from hygm_procedures.corpus.artifacts import VERSIONS, Json, node, nodes_of

MAX_TOPICS = 10


class Author:
    """Writes the two documents of one episode. Call `build_kg` first, so that the GI can use the names it found."""

    def __init__(self, transcript: Transcript, details: Details, transcript_file_name: str) -> None:
        if not (details.title and details.podcast and details.published):
            required = {"--title": details.title, "--podcast": details.podcast, "--date": details.published}
            missing = [flag for flag, value in required.items() if not value]
            raise InvalidArgumentError(f"the episode needs {', '.join(missing)}, or a --feed that has them")
        self.transcript = transcript
        id_from_details = f"ep-{ids.digest(details.podcast, details.title, f'{details.published:%F}')}"
        self.episode_id = details.episode_id or id_from_details
        self._details = details
        self._published = details.published
        self._transcript_file_name = transcript_file_name
        self._podcast_node_id = f"podcast:{ids.slug(details.podcast)}"
        self._episode_node_id = f"episode:{ids.bare(self.episode_id)}"
        self._entities = EpisodeEntities(transcript, details)

    @property
    def hosts(self) -> list[Json]:
        """The hosts' nodes. If no host is named, it is the first speaker who is not a named guest."""
        return self._entities.hosts

    def build_kg(self, spans_by_text: Mapping[str, list[EntitySpan]], model: str) -> Json:
        """Return the KG document, given the entities that this model found in each line of the transcript."""
        extraction = {
            "model_version": f"provider:{model}",
            "extracted_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "transcript_ref": self._transcript_file_name,
        }
        kg = self._new_document(VERSIONS["kg"], extraction=extraction)
        self._add_hosts_and_guests(kg)
        for mentioned in (*self._named_entities(spans_by_text), *_commonest_topics(spans_by_text)):
            add_node(kg, mentioned)
            add_edge(kg, mentioned["id"], "MENTIONS", self._episode_node_id)
        return kg

    def build_gi(self, drafts_by_part: Mapping[TextRange, list[Draft]], model: str) -> Json:
        """Return the GI document, given the insights that this LLM drafted from each part of the transcript."""
        gi = self._new_document(VERSIONS["gi"], model_version=model, prompt_version=PROMPT_VERSION)
        for speaker in self._entities.speakers.values():
            add_node(gi, speaker)
            add_edge(gi, speaker["id"], "SPOKE_IN", self._episode_node_id)

        quote_ids: dict[TextRange, str] = {}
        all_drafts = [(part, draft) for part, drafts in drafts_by_part.items() for draft in drafts]
        for index, (part, draft) in enumerate(all_drafts):
            quotes = self._find_quotes(draft, part)
            insight = self._insight_node(index, draft, quotes, part)
            add_node(gi, insight)
            add_edge(gi, self._episode_node_id, "HAS_INSIGHT", insight["id"])
            for quote in quotes:
                if quote not in quote_ids:
                    quote_ids[quote] = self._add_quote(gi, len(quote_ids), quote)
                add_edge(gi, insight["id"], "SUPPORTED_BY", quote_ids[quote])
            self._add_mentions(gi, insight["id"], "Person", draft.people)
            self._add_mentions(gi, insight["id"], "Organization", draft.organizations)
        return gi

    def _new_document(self, schema_version: str, **header: object) -> Json:
        """Return a document that holds only the show, the episode and the edge between them."""
        details = self._details
        podcast = node(
            self._podcast_node_id,
            "Podcast",
            title=details.podcast,
            rss_url=details.rss_url,
            publisher=details.publisher,
        )
        episode = node(
            self._episode_node_id,
            "Episode",
            podcast_id=self._podcast_node_id,
            title=details.title,
            publish_date=self._published.isoformat().replace("+00:00", "Z"),
            audio_url=details.audio_url,
            duration_ms=details.duration_ms,
        )
        document = {
            "schema_version": schema_version,
            **header,
            "episode_id": self.episode_id,
            "nodes": [podcast, episode],
            "edges": [],
        }
        add_edge(document, self._podcast_node_id, "HAS_EPISODE", self._episode_node_id)
        return document

    def _add_hosts_and_guests(self, kg: Json) -> None:
        """Add the people who take part. Every speaker who is not a host is a guest."""
        hosts = self.hosts
        for person in (*hosts, *self._entities.named_guests, *self._entities.speakers.values()):
            is_host = person in hosts
            properties = person["properties"] | {"role": "host" if is_host else "guest"}
            add_node(kg, person | {"properties": properties})
            add_edge(kg, person["id"], "HOSTS" if is_host else "GUESTS_ON", self._podcast_node_id)

    def _named_entities(self, spans_by_text: Mapping[str, list[EntitySpan]]) -> list[Json]:
        """Return the nodes of the people and organisations that the model found."""
        typed_names: set[tuple[str, str]] = set()
        for text, spans in spans_by_text.items():
            typed_names.update((span.label, text[span.start : span.end]) for span in spans if span.label in ID_PREFIXES)
        # The longest names come first, so that "Maya" matches "Maya Hutchinson".
        longest_first = sorted(typed_names, key=lambda typed_name: (-len(typed_name[1]), typed_name))
        entities = []
        for node_type, name in longest_first:
            if not is_proper_name(node_type, name):
                continue
            entity = self._entities.find_or_add(node_type, name)
            if entity is not None:
                entities.append(entity)
        return entities

    def _find_quotes(self, draft: Draft, part: TextRange) -> list[TextRange]:
        """Return the places of those of the draft's quotes that are really in the transcript, in order."""
        places = {find_quote(self.transcript, quote, part) for quote in draft.quotes}
        return sorted(place for place in places if place is not None)

    def _insight_node(self, index: int, draft: Draft, quotes: list[TextRange], part: TextRange) -> Json:
        """Return the node for a drafted insight, which is grounded if it has a quote."""
        # The GI schema requires a position, so an insight with no quote is put at the start of its part.
        places = quotes or [part]
        starts_ms = [self.transcript.cues_between(place.start, place.end)[0].start_ms for place in places]
        length_ms = self._details.duration_ms or self.transcript.length_ms
        return node(
            ids.insight_id(self.episode_id, index, draft.text),
            "Insight",
            text=draft.text.strip(),
            episode_id=self.episode_id,
            grounded=bool(quotes),
            insight_type=draft.insight_type,
            position_hint=position_hint(sum(starts_ms) / len(starts_ms), length_ms) if length_ms else None,
        )

    def _add_quote(self, gi: Json, index: int, place: TextRange) -> str:
        """Add a Quote node, with an edge to its speaker if it has exactly one, and return its id."""
        text = self.transcript.text[place.start : place.end]
        cues = self.transcript.cues_between(place.start, place.end)
        speaker_name = cues[0].speaker
        speaker_id = None
        if speaker_name in self._entities.speakers and all(cue.speaker == speaker_name for cue in cues):
            speaker_id = self._entities.speakers[speaker_name]["id"]
        quote_id = ids.quote_id(self.episode_id, index, text, place.start, place.end)
        quote = node(
            quote_id,
            "Quote",
            text=text,
            episode_id=self.episode_id,
            speaker_id=speaker_id,
            char_start=place.start,
            char_end=place.end,
            timestamp_start_ms=cues[0].start_ms,
            timestamp_end_ms=cues[-1].end_ms,
            transcript_ref=self._transcript_file_name,
        )
        add_node(gi, quote)
        if speaker_id is not None:
            add_edge(gi, quote_id, "SPOKEN_BY", speaker_id)
        return quote_id

    def _add_mentions(self, gi: Json, insight_id: str, node_type: str, names: list[str]) -> None:
        """Link an insight to those whom the LLM says that it mentions, unless a name is invented or ambiguous."""
        for name in names:
            if not self._entities.occurs_in_episode(name):
                continue
            entity = self._entities.find_or_add(node_type, name)
            if entity is not None:
                add_node(gi, entity)
                add_edge(gi, insight_id, MENTION_EDGE_TYPES[node_type], entity["id"])


def _commonest_topics(spans_by_text: Mapping[str, list[EntitySpan]]) -> list[Json]:
    """Return nodes for the topics that the model found most often. "Soil" and "soil" count as one."""
    counts: Counter[str] = Counter()
    for text, spans in spans_by_text.items():
        for span in spans:
            if span.label == "Topic":
                label = text[span.start : span.end]
                counts[label.lower() if label.istitle() else label] += 1
    labels = [label for label, _ in counts.most_common(MAX_TOPICS)]
    return [node(f"topic:{ids.slug(label)}", "Topic", label=label, slug=ids.slug(label)) for label in labels]


def grounding_of(gi: Json) -> Counter[bool]:
    """Count a GI document's grounded (True) and ungrounded (False) insights."""
    return Counter(insight["properties"]["grounded"] for insight in nodes_of(gi, "Insight"))
