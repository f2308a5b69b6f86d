import json
import re

from hygm_client.local import temp_servers
from tests.support.command import hygm, hygm_in_process
from tests.support.hosts import Memgraph


def test_help_imports_nothing_heavy():
    output = hygm("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\w+)$", output, re.MULTILINE))
    assert "typer" in imported
    assert not imported & {"torch", "neo4j", "pydantic", "fastapi", "rich"}


def test_ingest_takes_a_list_of_messages(client, uri, tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps([{"role": "user", "content": "I visited Graz", "mood": "fine"}]))
    output = hygm("ingest", tmp_path / "chat.json", "--user", "7", "--integer-id", "--session", "trip", HYGM_URI=uri)
    assert "1 turns stored" in output
    assert "warning: the turns' key 'mood' is not stored" in output
    assert Memgraph(client).picture().of(7).fact_edges()[0].properties["session_id"] == "trip"


def test_a_bad_record_is_named_as_text_and_the_rest_load(client, uri, tmp_path):
    sessions = [{"messages": [{"content": "Graz"}]}, {"messages": [{"role": "user"}]}]
    (tmp_path / "\x1b[2J[bold].json").write_text(json.dumps(sessions))
    output = hygm_in_process("ingest", tmp_path, "--user", "ada", status=1, HYGM_URI=uri)
    assert r"\x1b[2J[bold].json, record 2: its text is missing" in output
    assert Memgraph(client).picture().node("Turn").name == "Graz"


def test_the_shell_can_complete_a_command():
    output = hygm(_HYGM_COMPLETE="complete_bash", COMP_WORDS="hygm rec", COMP_CWORD="1")
    assert output.split() == ["recall"]


def test_serve_ends_with_a_coded_error_when_it_has_no_model(tmp_path):
    output = hygm(
        "serve", "--port", temp_servers.free_port(), status=1, HYGM_MODEL="stand-in", HYGM_CACHE_DIR=str(tmp_path)
    )
    assert output.splitlines()[-1] == "[model_unavailable] the stand-in has not been trained; run `hygm stand-in`"


def test_stand_in_reuses_its_cache(stand_in):
    output = hygm_in_process("stand-in")
    assert str(stand_in.folder) in output
    assert "Training" not in output
