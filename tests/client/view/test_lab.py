import json
import re

from tests.support.command import hygm_in_process


def test_the_tour_calls_every_procedure_gives_rows_and_can_be_run_again(client, tmp_path):
    hygm_in_process("lab", tmp_path)
    queries = json.loads((tmp_path / "hygm-tour.json").read_text(encoding="utf-8"))["queries"]
    assert [query["name"] for query in queries * 2 if not client.query(query["query"])] == []
    called = set(re.findall(r"CALL ([\w.]+)", " ".join(query["query"] for query in queries)))
    names = (row["name"] for row in client.query("CALL mg.procedures() YIELD name RETURN name"))
    assert called == {name for name in names if name.startswith(("hygm.", "corpus."))}
    assert {query["style"]["code"] for query in queries} == {path.read_text() for path in tmp_path.glob("*.gss")}
