import json
import re

from tests.support.command import hygm


def test_the_tour_calls_every_procedure_gives_rows_and_can_be_run_again(client, tmp_path):
    hygm("lab", tmp_path)
    queries = json.loads((tmp_path / "hygm-tour.json").read_text(encoding="utf-8"))["queries"]
    assert [each["name"] for each in queries * 2 if not client.query(each["query"])] == []
    called = set(re.findall(r"CALL ([\w.]+)", " ".join(each["query"] for each in queries)))
    names = (row["name"] for row in client.query("CALL mg.procedures() YIELD name RETURN name"))
    assert called == {name for name in names if name.startswith(("hygm.", "corpus."))}
    assert {each["style"]["code"] for each in queries} == {path.read_text() for path in tmp_path.glob("*.gss")}
