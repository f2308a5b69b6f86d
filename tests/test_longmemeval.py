"""The main job, on real conversations: the command, Memgraph, the sidecar and a real checkpoint."""

import json
import os

import pytest

from hygm_client import Client
from hygm_client.local import temp_servers
from hygm_client.readers import read_sessions
from hygm_procedures.core.settings import STAND_IN
from hygm_procedures.core.text import normalise
from tests.support.command import hygm
from tests.support.data import public
from tests.support.hosts import Embedded, Memgraph

HAYSTACKS = {"ada": "longmemeval/haystacks/40_6a1eabeb.json", "bob": "longmemeval/haystacks/53_e47becba.json"}
# The positions of three sessions of each history, in which the stand-in finds many facts.
SAMPLED_SESSIONS = {"ada": (0, 2, 17), "bob": (6, 11, 13)}


@pytest.fixture
def histories(tmp_path):
    """Return each user's file, and the numbers of sessions and of turns in them all.

    The model needs minutes for the whole histories, so only a sample of their sessions is kept unless
    HYGM_TEST_WHOLE_HISTORIES is set.
    """
    files = {user: public(name) for user, name in HAYSTACKS.items()}
    if os.environ.get("HYGM_TEST_WHOLE_HISTORIES"):
        return files, (93, 963)

    shortened_files = {}
    for user, file in files.items():
        history = json.loads(file.read_text())
        for field in ("haystack_dates", "haystack_session_ids", "haystack_sessions"):
            history[field] = [history[field][position] for position in SAMPLED_SESSIONS[user]]
        shortened_files[user] = tmp_path / file.name
        shortened_files[user].write_text(json.dumps(history))
    return shortened_files, (6, 72)


def test_two_histories_become_two_conformant_graphs(start_server, stand_in, histories):
    files, sessions_and_turns = histories
    with temp_servers.sidecar(STAND_IN, {"HYGM_VERIFIER": "off"}) as url:
        uri = start_server(HYGM_SIDECAR_URL=url)
        hygm("setup", "--uri", uri)
        for user, file in files.items():
            hygm("ingest", file, "--user", user, HYGM_URI=uri)

    with Client.connect(uri) as client:
        picture = Memgraph(client).picture()
        assert (len(picture.nodes("Session")), len(picture.nodes("Turn"))) == sessions_and_turns
        for user in files:
            report = client.ontology_report(user)
            assert report.entities >= 100
            assert report.relations >= 20
            assert (report.nonconformant_entities, report.nonconformant_relations) == (0, 0)
            assert any("User" in edge.start.labels for edge in picture.of(user).fact_edges())
        for mention in picture.edges("MENTIONED_IN"):
            spans = json.loads(mention.end.properties["extraction"])["entities"]
            sources = [spans[index] for index in mention.properties["hygm_sources"]]
            assert set(mention.properties["spans"]) == {(span["start"], span["end"]) for span in sources}
            # A span with a meaning, such as "she", stands for other words than its own.
            cuts = {mention.end.name[span["start"] : span["end"]] for span in sources if "meaning" not in span}
            assert set(map(normalise, cuts)) <= {normalise(mention.start.name)}

        # The sidecar has stopped, so a call to the model would fail.
        for user, file in files.items():
            assert ": 0 turns stored" in hygm("ingest", file, "--user", user, HYGM_URI=uri)
        assert Memgraph(client).picture() == picture


@pytest.mark.default_model
def test_the_default_model_finds_the_facts_that_three_questions_ask_about(default_model):
    expected = {
        "2_6a1eabeb": ("personal_best", "25:50"),
        "1_e47becba": ("studied", "Business Administration"),
        "2_gpt4_59149c77": ("visited", "Museum of Modern Art"),
    }
    with temp_servers.sidecar(default_model.name) as url:
        host = Embedded(HYGM_SIDECAR_URL=url, HYGM_DEFAULT_ONTOLOGY="longmemeval")
        for question, (relation, tail) in expected.items():
            for session in read_sessions(public(f"longmemeval/questions/{question}.json")):
                for turns in session.calls():
                    host.call("ingest", question, session.session_id, turns, {"started_at": session.started_at})
            facts = host.picture().of(question).facts()
            assert any(fact[:2] == ("User", relation) and tail in fact[2] for fact in facts), facts
