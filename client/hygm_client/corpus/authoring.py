"""An episode's KG and GI files, from its transcript."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property

from hygm_client.corpus import drafting, timing
from hygm_client.corpus.details import Details
from hygm_client.corpus.drafting import Draft, Stretch
from hygm_client.corpus.editing import define, link
from hygm_client.corpus.mentions import EDGES
from hygm_client.corpus.models import Named
from hygm_client.corpus.names import PREFIXES, Names, new_node
from hygm_client.corpus.transcripts import Transcript
from hygm_procedures.core.errors import InvalidArgumentError
from hygm_procedures.corpus import ids
from hygm_procedures.corpus.artifacts import VERSIONS, Json, node, nodes_of
from hygm_procedures.facts.identity import is_lowercase
from hygm_procedures.facts.pronouns import Referent, resolve

MOST_TOPICS = 10

_ANONYMOUS = re.compile(r"(speaker|spk|voice|unknown|host|guest)( speaker)?[ _-]?(\d*|[a-z])", re.IGNORECASE)


@dataclass
class Author:
    """`reference` is the transcript's file name."""

    transcript: Transcript
    details: Details
    reference: str

    def __post_init__(self) -> None:
        flags = {"title": "--title", "podcast": "--podcast", "published": "--date"}
        if missing := [flag for name, flag in flags.items() if not asdict(self.details)[name]]:
            raise InvalidArgumentError(f"the episode needs {', '.join(missing)}, or a --feed that has them")
        self._names = Names()
        for name in (*self.details.hosts, *self.details.guests):
            self._names.add(new_node("Person", name))
        # "Speaker 1" is somebody else in every episode.
        named = (each for each in self.transcript.speakers if not _ANONYMOUS.fullmatch(each))
        self._speakers = {name: self._entity("Person", name) or self._added("Person", name) for name in named}

    @cached_property
    def episode_id(self) -> str:
        details = self.details
        return details.episode_id or f"ep-{ids.digest(details.podcast, details.title, f'{details.published:%F}')}"

    @property
    def hosts(self) -> list[Json]:
        """Where none is named, whoever speaks first and is not a named guest."""
        guests = [new_node("Person", name) for name in self.details.guests]
        first = [each for each in self._speakers.values() if each not in guests][:1]
        return [new_node("Person", name) for name in self.details.hosts] or first

    def kg(self, spans: Mapping[str, list[Named]], model: str) -> Json:
        """`spans` are what NER found in the stretches of the transcript."""
        now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        extraction = {"model_version": f"provider:{model}", "extracted_at": now, "transcript_ref": self.reference}
        kg = self._document(VERSIONS["kg"], extraction=extraction)
        podcast, episode = (each["id"] for each in kg["nodes"])
        hosts, guests = self.hosts, [new_node("Person", name) for name in self.details.guests]
        for person in (*hosts, *guests, *self._speakers.values()):
            role, edge_type = ("host", "HOSTS") if person in hosts else ("guest", "GUESTS_ON")
            define(kg, person | {"properties": person["properties"] | {"role": role}})
            link(kg, person["id"], edge_type, podcast)
        found = [(span.label, text[span.start : span.end]) for text in spans for span in spans[text]]
        # The longest first, so that "Maya" finds "Maya Hutchinson".
        names = sorted({each for each in found if each[0] in PREFIXES}, key=lambda each: (-len(each[1]), each))
        labels = Counter(text.lower() if text.istitle() else text for label, text in found if label == "Topic")
        entities = [self._entity(*each) for each in names if _is_name(*each)]
        topics = [
            node(f"topic:{ids.slug(x)}", "Topic", label=x, slug=ids.slug(x)) for x, _ in labels.most_common(MOST_TOPICS)
        ]
        for each in filter(None, (*entities, *topics)):
            define(kg, each)
            link(kg, each["id"], "MENTIONS", episode)
        return kg

    def gi(self, drafts: Mapping[Stretch, list[Draft]], model: str) -> Json:
        gi = self._document(VERSIONS["gi"], model_version=model, prompt_version=drafting.PROMPT_VERSION)
        episode = f"episode:{ids.bare(self.episode_id)}"
        for person in self._speakers.values():
            define(gi, person)
            link(gi, person["id"], "SPOKE_IN", episode)
        quotes: dict[Stretch, str] = {}
        drafted = [(part, each) for part in drafts for each in drafts[part]]
        for index, (part, draft) in enumerate(drafted):
            found = sorted(set(filter(None, (drafting.locate(self.transcript, each, part) for each in draft.quotes))))
            insight = self._insight(index, draft, found, part)
            define(gi, insight)
            link(gi, episode, "HAS_INSIGHT", insight["id"])
            for stretch in found:
                quotes[stretch] = quotes.get(stretch) or self._add_quote(gi, len(quotes), stretch)
                link(gi, insight["id"], "SUPPORTED_BY", quotes[stretch])
            for node_type, names in (("Person", draft.people), ("Organization", draft.organizations)):
                for each in filter(None, (self._entity(node_type, name) for name in names if self._is_heard(name))):
                    define(gi, each)
                    link(gi, insight["id"], EDGES[node_type], each["id"])
        return gi

    def _document(self, version: str, **header: object) -> Json:
        details = self.details
        assert details.podcast
        assert details.published
        podcast_id = f"podcast:{ids.slug(details.podcast)}"
        nodes = [
            node(podcast_id, "Podcast", title=details.podcast, rss_url=details.rss_url, publisher=details.publisher),
            node(
                f"episode:{ids.bare(self.episode_id)}",
                "Episode",
                podcast_id=podcast_id,
                title=details.title,
                publish_date=details.published.isoformat().replace("+00:00", "Z"),
                audio_url=details.audio_url,
                duration_ms=details.duration_ms,
            ),
        ]
        document = {"schema_version": version, **header, "episode_id": self.episode_id, "nodes": nodes, "edges": []}
        link(document, podcast_id, "HAS_EPISODE", nodes[1]["id"])
        return document

    def _insight(self, index: int, draft: Draft, quotes: list[Stretch], part: Stretch) -> Json:
        """The GI schema requires a position, so one with no quote is put where its part of the transcript starts."""
        starts = [self.transcript.cues_between(*each)[0].start_ms for each in quotes or [part]]
        length = self.details.duration_ms or self.transcript.length_ms
        return node(
            ids.insight_id(self.episode_id, index, draft.text),
            "Insight",
            text=draft.text.strip(),
            episode_id=self.episode_id,
            grounded=bool(quotes),
            insight_type=draft.insight_type,
            position_hint=timing.hint(sum(starts) / len(starts), length) if length else None,
        )

    def _add_quote(self, gi: Json, index: int, stretch: Stretch) -> str:
        text, cues = self.transcript.text[stretch.start : stretch.end], self.transcript.cues_between(*stretch)
        speaker = self._speakers.get(cues[0].speaker or "") if len({cue.speaker for cue in cues}) == 1 else None
        quote_id = ids.quote_id(self.episode_id, index, text, *stretch)
        quote = node(
            quote_id,
            "Quote",
            text=text,
            episode_id=self.episode_id,
            speaker_id=speaker and speaker["id"],
            char_start=stretch.start,
            char_end=stretch.end,
            timestamp_start_ms=cues[0].start_ms,
            timestamp_end_ms=cues[-1].end_ms,
            transcript_ref=self.reference,
        )
        define(gi, quote)
        if speaker:
            link(gi, quote_id, "SPOKEN_BY", speaker["id"])
        return quote_id

    def _entity(self, node_type: str, name: str) -> Json | None:
        """The one in this episode whom the name fits, or a new one. None if it fits several."""
        fitting = self._names.fitting(name, node_type)
        if len(fitting) > 1:
            return None
        return self._names.nodes[fitting.pop()] if fitting else self._added(node_type, name)

    def _added(self, node_type: str, name: str) -> Json:
        self._names.add(added := new_node(node_type, name.strip()))
        return added

    def _is_heard(self, name: str) -> bool:
        """An LLM can invent a name as easily as a quote."""
        known = self._names.fitting(name) or name.strip().casefold() in self.transcript.text.casefold()
        return bool(known) and any(map(str.isalpha, name)) and not _ANONYMOUS.fullmatch(name)


def _is_name(label: str, text: str) -> bool:
    usable = resolve(label, text, "document", None) in (Referent.A_PERSON, Referent.AS_TYPED)
    return usable and any(map(str.isalpha, text)) and not is_lowercase(text) and not _ANONYMOUS.fullmatch(text)


def grounding_of(gi: Json) -> Counter[bool]:
    return Counter(each["properties"]["grounded"] for each in nodes_of(gi, "Insight"))
