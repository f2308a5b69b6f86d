"""The people and organisations of one episode, collected while its files are made from its transcript."""

import re

from hygm_client.corpus.details import Details
from hygm_client.corpus.names import NameIndex, has_a_letter, named_node
from hygm_client.corpus.transcripts import Transcript
from hygm_procedures.corpus.artifacts import Json
from hygm_procedures.facts.identity import is_lowercase
from hygm_procedures.facts.pronouns import Referent, resolve

# A label such as "Speaker 1", "SPK_02" or "Guest". It is somebody else in every episode, so it gets no node.
_ANONYMOUS_SPEAKER = re.compile(r"(speaker|spk|voice|unknown|host|guest)( speaker)?[ _-]?(\d*|[a-z])", re.IGNORECASE)


class EpisodeEntities:
    """Gives each person or organisation of an episode one node. It starts with the hosts, guests and speakers."""

    def __init__(self, transcript: Transcript, details: Details) -> None:
        self._transcript = transcript
        self._names = NameIndex()
        self._named_hosts = [self._add("Person", name) for name in details.hosts]
        self.named_guests = [self._add("Person", name) for name in details.guests]
        self.speakers: dict[str, Json] = {}
        for name in transcript.speakers:
            if not _ANONYMOUS_SPEAKER.fullmatch(name):
                # A speaker gets a node even if their name fits several people.
                self.speakers[name] = self.find_or_add("Person", name) or self._add("Person", name)

    @property
    def hosts(self) -> list[Json]:
        """The named hosts. If there are none, the first speaker who is not a named guest."""
        if self._named_hosts:
            return self._named_hosts
        other_speakers = [speaker for speaker in self.speakers.values() if speaker not in self.named_guests]
        return other_speakers[:1]

    def find_or_add(self, node_type: str, name: str) -> Json | None:
        """Return the node that the name refers to, which is added if it is new. Return None if it fits several."""
        ids = self._names.matching_ids(name, node_type)
        if len(ids) > 1:
            return None
        if ids:
            return self._names.nodes[ids.pop()]
        return self._add(node_type, name.strip())

    def occurs_in_episode(self, name: str) -> bool:
        """Return whether a name from the LLM is known, or is in the transcript. An LLM can invent a name."""
        if not has_a_letter(name) or _ANONYMOUS_SPEAKER.fullmatch(name):
            return False
        return bool(self._names.matching_ids(name)) or name.strip().casefold() in self._transcript.text.casefold()

    def _add(self, node_type: str, name: str) -> Json:
        entity = named_node(node_type, name)
        self._names.add(entity)
        return entity


def is_proper_name(label: str, text: str) -> bool:
    """Return whether a span that the model found is a name, and not a pronoun, a common noun or "Speaker 1"."""
    if resolve(label, text, "document", None) not in (Referent.A_PERSON, Referent.AS_TYPED):
        return False
    return has_a_letter(text) and not is_lowercase(text) and not _ANONYMOUS_SPEAKER.fullmatch(text)
