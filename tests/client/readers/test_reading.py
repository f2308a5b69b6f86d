import gzip
import json
import zipfile
from datetime import UTC, datetime

import pytest

from hygm_client.readers import Choices, Reading, read_sessions, reading
from hygm_procedures.core.errors import InvalidFileError
from tests.support.hosts import Embedded

MESSAGES = [{"role": "user", "content": "Grüß dich"}, {"role": "assistant", "content": "Hello"}]
TABLE = 'role,text,at\nuser,"Grüß dich, du\nda",2024-03-01T09:00:00Z\nassistant,Hello,2024-03-01T09:01:00Z\n'


@pytest.fixture
def save(tmp_path):
    def write(document, name="chat.json", encoding="utf-8"):
        text = document if isinstance(document, str) else json.dumps(document, ensure_ascii=False, indent=1)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
        return tmp_path / name

    return write


def roles_and_texts(path, **choices):
    return {
        session.session_id: [(turn.role, turn.text) for turn in session.turns.values()]
        for session in read_sessions(path, Choices(**choices))
    }


def test_the_same_messages_give_the_same_session_in_any_wrapping(save, tmp_path):
    expected = read_sessions(save(MESSAGES))
    assert roles_and_texts(tmp_path / "chat.json") == {"chat": [("user", "Grüß dich"), ("assistant", "Hello")]}
    shouted = [{key.title(): value for key, value in message.items()} for message in MESSAGES]
    sharegpt = {"conversations": [{"from": "human", "value": "Grüß dich"}, {"from": "gpt", "value": "Hello"}]}
    for saved in [
        (MESSAGES, "chat.json", "utf-8-sig"),
        (shouted, "chat.txt"),
        ({"messages": MESSAGES},),
        (sharegpt, "chat"),
        ("\n\n".join(map(json.dumps, MESSAGES)), "chat.json"),
        (json.dumps(MESSAGES), "chat.jsonl"),
        (MESSAGES, "chat.jsonl"),
        ("Sender\tMessage\nHuman\tGrüß dich\nAI\tHello", "chat"),
        ("speaker,text\nUser,Grüß dich\nAssistant,Hello", "chat.csv"),
    ]:
        assert read_sessions(save(*saved)) == expected, saved
    (tmp_path / "chat.json.gz").write_bytes(gzip.compress(json.dumps(MESSAGES).encode()))
    assert read_sessions(tmp_path / "chat.json.gz") == expected


def test_content_parts_are_joined_and_a_tool_call_is_no_turn(save):
    parts = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {}}, {"type": "text", "text": "here"}]
    messages = [
        {"role": "user", "content": parts},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "name": "lookup", "tool_call_id": "1", "content": "I found it"},
    ]
    (session,) = read_sessions(save({"messages": messages}))
    assert [(turn.role, turn.speaker, turn.text, turn.model_extra) for turn in session.turns.values()] == [
        ("user", None, "Look\n\nhere", {}),
        ("tool", None, "I found it", {}),
    ]


def test_half_a_surrogate_pair_does_not_end_the_file(save):
    assert roles_and_texts(save('[{"text": "a\\udc00b\\ud83d"}, {"text": "next"}]')) == {
        "chat": [("user", "a�b�"), ("user", "next")]
    }


def test_claudes_newest_branch_is_followed(save):
    def message(name, parent):
        return {"uuid": name, "parent_message_uuid": parent, "sender": "human", "text": name}

    record = {"uuid": "c", "chat_messages": [message("a", "root"), message("old", "a"), message("new", "a")]}
    assert roles_and_texts(save([record])) == {"c": [("user", "a"), ("user", "new")]}


def test_longmemeval_is_put_in_time_order_and_a_recurring_id_is_another_session(save):
    question = {
        "haystack_session_ids": ["a", "b", "a"],
        "haystack_dates": ["2023/05/30 (Tue) 23:40", "2023/05/20 (Sat) 02:21", "2023/05/01 (Mon) 08:00"],
        "haystack_sessions": [[MESSAGES[0] | {"has_answer": True}]] * 3,
    }
    sessions = read_sessions(save([question, question]))
    assert [session.session_id for session in sessions] == ["a", "b", "a@2023-05-30T23:40"]
    assert sessions[1].started_at == datetime(2023, 5, 20, 2, 21, tzinfo=UTC)
    assert not any(turn.model_extra for session in sessions for turn in session.turns.values())


def test_a_table_gives_the_same_session_however_it_was_saved(save):
    expected = read_sessions(save(TABLE, "chat.csv"))
    assert [turn.text for turn in expected[0].turns.values()] == ["Grüß dich, du\nda", "Hello"]
    for text in [
        TABLE.replace(",", ";").replace("dich;", "dich,"),
        "Message\n,,\n\n" + TABLE + ",,\n\nrole,text,at\n",
        TABLE.replace("role,text,at", " Role , Message ,Created At"),
        TABLE.replace("2024-03-01T09:00:00Z", "1709283600").replace("2024-03-01T09:01:00Z", "2024/3/1 09:01"),
    ]:
        assert read_sessions(save(text, "chat.csv", "utf-8-sig")) == expected, text
    renamed = TABLE.replace("role,text,at", "who,what,when").replace("2024-03-01T", "01/03/2024 ").replace(":00Z", "")
    columns = {"role": "Who", "text": "what", "at": "when"}
    assert read_sessions(save(renamed, "chat.csv"), Choices(time_format="%d/%m/%Y %H:%M", columns=columns)) == expected


def test_a_repeated_row_is_kept_when_interleaved_sessions_come_in_parts(save, monkeypatch):
    monkeypatch.setattr(reading, "_MAX_BUFFERED_CHARACTERS", 0)
    parts = read_sessions(save("session,text\na,ok\nb,ok\na,ok\n", "chat.csv"))
    assert len({(part.session_id, turn_id) for part in parts for turn_id in part.turns}) == 3


def test_a_folder_or_a_zip_gives_its_chats_and_documents_and_not_an_exports_other_files(save, tmp_path):
    save({"messages": MESSAGES}, "export/conversations.json")
    save({"email": "ada@example.org"}, "export/user.json")
    save("# Role\n\ntext, name\n", "notes/plan.md")
    save("", "notes/photo.png")
    assert roles_and_texts(tmp_path) == {
        "export/conversations": [("user", "Grüß dich"), ("assistant", "Hello")],
        "notes/plan": [("document", "# Role\n\ntext, name")],
    }
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in (tmp_path / "export").iterdir():
            archive.write(file, file.name)
    assert read_sessions(tmp_path / "export.zip") == read_sessions(tmp_path / "export")


def test_a_bad_record_is_named_and_the_rest_are_read(save):
    good, skipped = json.dumps({"messages": MESSAGES}), []
    path = save("\n".join([good, "{oops", '{"messages": [{"role": "user"}]}', "7", good]), "chat.jsonl")
    assert [session.session_id for session in Reading(path).sessions(skipped.append)] == ["chat", "chat-5"]
    assert [problem.split(", ")[1][:6] for problem in skipped] == ["line 2", "line 3", "line 4"]
    assert len(list(Reading(save(f"[{good}, {good[:30]}")).sessions(skipped.append))) == 1
    assert "after record 1" in skipped[-1]


def test_a_session_sent_in_several_calls_is_the_session_sent_whole(save, monkeypatch, sidecar):
    monkeypatch.setattr("hygm_client.readers.session.CALL_CHARACTERS", 10)
    (session,) = read_sessions(save(MESSAGES * 3))
    parts, whole = (Embedded(HYGM_SIDECAR_URL=sidecar.url) for _ in range(2))
    assert len(list(session.calls())) == 6
    for turns in session.calls():
        parts.call("ingest", "ada", "s", turns, {"started_at": "2024-01-01"})
    whole.call("ingest", "ada", "s", MESSAGES * 3, {"started_at": "2024-01-01"})
    assert parts.picture().content() == whole.picture().content()


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (("",), "is not JSON, at line 1"),
        (([],), "holds no messages"),
        (({"title": "x"},), "its text is missing"),
        (({"messages": [MESSAGES[0], {"role": "tool"}]},), "turn 2's text is missing"),
        (({"messages": MESSAGES, "started_at": "3/4/2024"},), "its date: '3/4/2024' is not a time"),
        (({"haystack_sessions": [[]], "haystack_dates": [], "haystack_session_ids": ["a"]},), "lists of one length"),
        (({"mapping": {"a": {}}, "current_node": "b"},), "its current message is not among"),
        ((MESSAGES, "chat.json", "cp1252"), "save it as UTF-8"),
        ((TABLE, "chat.csv", "utf-16"), "save it as UTF-8"),
        (("text,date\nhi,01/02/2024", "chat.csv"), "line 2: its time '01/02/2024' is not year-first"),
        (("role,text\nuser,hi, there", "chat.csv"), "line 2: it has 3 cells"),
        (('role,text\nuser,"hi\nuser,there', "chat.csv"), "line 2: .*a quote may be unclosed"),
        (("who,what\nuser,hi", "chat.csv"), "--text-column"),
        (("<html>", "chat.html"), "does not read .html files"),
        (("no zip", "chat.zip"), "not a zip file"),
    ],
)
def test_a_bad_file_names_the_cause(save, saved, cause):
    with pytest.raises(InvalidFileError, match=f"chat.*{cause}"):
        read_sessions(save(*saved))


@pytest.mark.parametrize("offset", ["+18:01", "-23:00", "+18:00:01", "+05:30:15"])
def test_a_zone_offset_that_memgraph_cannot_store_costs_only_its_own_row(save, offset):
    rows = ["text,at", "first,2024-03-01T09:00+18:00", f"bad,2024-03-01T09:00{offset}", "last,2024-03-01T09:00-18:00"]
    skipped = []
    (session,) = Reading(save("\n".join(rows), "chat.csv")).sessions(skipped.append)
    assert [turn.text for turn in session.turns.values()] == ["first", "last"]
    assert len(skipped) == 1
    assert f"line 3: its time '2024-03-01T09:00{offset}' must have a zone offset from -18:00" in skipped[0]


def test_a_deeply_nested_record_is_skipped_and_the_rest_of_its_list_is_read(save):
    deep = "[" * 20_000 + "]" * 20_000
    path, skipped = save(f'[{{"text": "first"}}, {{"text": "bad", "more": {deep}}}, {{"text": "last"}}]'), []
    (session,) = Reading(path).sessions(skipped.append)
    assert [turn.text for turn in session.turns.values()] == ["first", "last"]
    assert skipped == [f"{path}, record 2: it is nested too deeply"]


def test_text_after_the_end_of_a_list_is_named(save):
    with pytest.raises(InvalidFileError, match="not JSON after record 2"):
        read_sessions(save(json.dumps(MESSAGES) + json.dumps(MESSAGES)))
