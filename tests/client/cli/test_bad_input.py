"""Whatever the command is given, it answers with a coded error and no traceback."""

import json
import resource
import subprocess
import sys

import pytest

from hygm_client.admin.archive import export_user
from tests.support.command import hygm, hygm_in_process

DIGITS = "9" * 5000
BRACKETS = "[" * 100_000
CUE = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n"
EPISODE = ["--title", "One", "--podcast", "Show", "--date", "2024-03-01"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_server(client, uri, sidecar, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HYGM_URI", uri)
    monkeypatch.setenv("HYGM_SIDECAR_URL", sidecar.url)


def errors_within_cpu_limit(*arguments):
    """Return the errors of a command that is killed if it works for far longer than it should."""
    done = subprocess.run(
        [sys.executable, "-m", "hygm_client", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20)),
        capture_output=True,
        text=True,
    )
    assert done.returncode >= 0, "it was killed"
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_zone_offset_past_18_hours_is_named_and_the_rest_of_the_file_loads(client, tmp_path):
    times = ["2024-03-01T09:00Z", "2024-03-02T09:00+19:00", "2024-03-03T09:00Z"]
    records = [{"id": number, "messages": [{"text": "Graz", "at": at}]} for number, at in enumerate(times)]
    records.append({"started_at": times[1], "messages": [{"text": "Porto"}]})
    (tmp_path / "chat.json").write_text(json.dumps(records))
    output = hygm_in_process("ingest", "chat.json", "--user", "ada", status=1)
    assert "[invalid_file] chat.json, record 2: its time '2024-03-02T09:00+19:00' must have a zone offset" in output
    assert "[invalid_file] chat.json, record 4: its date: must have a zone offset" in output
    assert client.query("MATCH (s:Session) RETURN s.session_id AS id ORDER BY id") == [{"id": 0}, {"id": 2}]


@pytest.mark.parametrize("text", [BRACKETS, '[{"a":' * 50_000, f'[{{"id": {DIGITS}}}]'], ids=["[", "[{", "digits"])
@pytest.mark.parametrize(
    ("command", "code"),
    [
        (["ingest", "--user", "ada"], "invalid_file"),
        (["import"], "invalid_file"),
        (["corpus", "import"], "invalid_artifact"),
        (["corpus", "ingest", *EPISODE], "invalid_file"),
    ],
    ids=["ingest", "import", "corpus import", "corpus ingest"],
)
def test_deep_json_and_long_numbers_are_refused_by_every_reader(command, code, text, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    assert f"[{code}]" in errors_within_cpu_limit(*command, "bad.json")


@pytest.mark.parametrize("noise", ["<v ", "-->"])
def test_a_long_cue_of_unclosed_marks_is_read_at_once(noise, tmp_path):
    (tmp_path / "talk.vtt").write_text(CUE + noise * 200_000)
    assert errors_within_cpu_limit("corpus", "ingest", "talk.vtt").startswith("[invalid_")


@pytest.mark.parametrize(
    "text",
    [CUE.replace("> 00", f"> {DIGITS}") + "Hi", f"{CUE}&#{DIGITS};"],
    ids=["time", "character"],
)
def test_a_huge_number_in_a_caption_is_refused(text, tmp_path):
    (tmp_path / "talk.vtt").write_text(text)
    assert hygm_in_process("corpus", "ingest", "talk.vtt", *EPISODE, status=1).startswith("[invalid_file]")


def test_a_feed_with_a_huge_year_and_a_broken_link_asks_for_the_date(tmp_path):
    (tmp_path / "talk.vtt").write_text(CUE + "Hi")
    (tmp_path / "feed.xml").write_text(
        '<rss><channel><title>Show</title><item><transcript url="https://[[["/></item>'
        f'<item><title>One</title><transcript url="talk.vtt"/><pubDate>1 Mar {DIGITS[:30]} 09:00 +0000</pubDate></item>'
        "</channel></rss>"
    )
    assert "needs --date" in hygm_in_process("corpus", "ingest", "talk.vtt", "--feed", "feed.xml", status=1)


@pytest.mark.parametrize(
    "text",
    [
        'name: "\\UFFFFFFFF"',
        f"%YAML 1.{DIGITS}\n---\nname: mine",
        *(
            json.dumps({"entity_types": [{"label": "Code", "id_pattern": pattern}]})
            for pattern in ("(" * 100_000, f"a{{{DIGITS[:30]}}}", f"a{{{DIGITS}}}")
        ),
    ],
    ids=["escape", "directive", "deep pattern", "large repeat", "long repeat"],
)
def test_a_huge_number_or_a_deep_pattern_in_an_ontology_is_refused_with_its_line(text, tmp_path):
    (tmp_path / "mine.yaml").write_text(text)
    assert hygm_in_process("ontology", "validate", "mine.yaml", status=1).startswith("[invalid_ontology] line 1:")


def test_a_huge_number_in_an_annotation_of_an_owl_file_is_passed_over(tmp_path):
    owl, xsd = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2001/XMLSchema#"
    (tmp_path / "mine.ttl").write_text(
        f'@prefix : <http://example.org/> . :Pet a <{owl}Class>; :count "{DIGITS}"^^<{xsd}integer> .'
    )
    # In a new process, where rdflib would log its own traceback to stderr.
    assert hygm("ontology", "validate", "mine.ttl").startswith("Valid")


@pytest.mark.parametrize(
    "command",
    [
        "jobs --retry --integer-id --user {}",
        f"facts --integer-id {DIGITS}",
        "recall ada Graz --limit {}",
        "ontology adopt {} --user ada",
        "ontology show --version {} --user ada",
    ],
    ids=lambda command: command[:20],
)
def test_an_integer_past_64_bits_is_refused(command):
    output = hygm_in_process(*command.format(2**64).split(), status=1)
    assert output.startswith("[invalid_argument]")
    assert "must fit in 64 bits" in output


def test_a_huge_limit_previews_the_whole_file():
    assert "Graz" in hygm_in_process("preview", "-", "--limit", 2**64, stdin='[{"text": "I visited Graz"}]')


@pytest.mark.parametrize("value", [str(2**64), "[" * 600 + "]" * 600], ids=["huge", "deep"])
def test_import_refuses_a_huge_or_deep_value_and_writes_nothing(client, value, tmp_path):
    client.ingest("ada", "s", "I visited Graz")
    document = export_user(client, "ada")
    document["sessions"][0]["turns"][0]["position"] = "HERE"
    (tmp_path / "ada.json").write_text(json.dumps(document).replace('"HERE"', value))
    output = hygm_in_process("import", "ada.json", "--user", "copy", status=1)
    assert output.startswith("[invalid_file]")
    assert "position" in output
    assert client.query("MATCH (n {user_id: 'copy'}) RETURN n") == []


@pytest.mark.parametrize(("field", "value"), [("changelog", BRACKETS), ("watermark", str(2**64))], ids=["deep", "huge"])
def test_import_refuses_a_huge_or_deep_value_inside_a_text(client, field, value, tmp_path):
    client.ingest("ada", "s", "I visited Graz")
    document = export_user(client, "ada")
    document["versions"][0][field] = value
    (tmp_path / "ada.json").write_text(json.dumps(document))
    assert hygm_in_process("import", "ada.json", "--user", "copy", status=1).startswith("[invalid_file]")


def test_a_filter_of_opening_brackets_is_taken_as_text():
    assert BRACKETS in hygm_in_process("setup", "--dry-run", "--watch", "Message", "--where", f"kind={BRACKETS}")
