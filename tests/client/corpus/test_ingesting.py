import pytest

from tests.support.command import hygm
from tests.support.data import public
from tests.support.episodes import violations
from tests.support.hosts import Memgraph
from tests.support.llm import completion

DETAILS = ("--podcast", "Q and A", "--title", "Trailers", "--date", "2024-03-01", "--rss-url", "https://example.org/f")


def ingest(uri, sidecar_url, name, *flags, status=0):
    path = public(f"transcripts/{name}")
    return hygm("corpus", "ingest", path, *flags, "--uri", uri, status=status, HYGM_SIDECAR_URL=sidecar_url)


def starts(picture, edge_type):
    return sorted(edge.start.properties["name"] for edge in picture.edges(edge_type))


def draft(text, *quotes, people=()):
    return {"text": text, "insight_type": "claim", "quotes": quotes, "people": people, "organizations": []}


@pytest.mark.parametrize(
    ("name", "host", "guests"),
    [
        ("example.srt", "Travis", ["Gilon", "Sarah"]),
        ("example.vtt", "Sarah", ["Gillian"]),
        ("example.json", "Darth Vader", ["Luke"]),
    ],
)
def test_a_transcript_gives_an_episode_with_its_speakers(client, uri, real_sidecar, name, host, guests):
    assert "Enriched 1 episodes" in ingest(uri, real_sidecar, name, *DETAILS)
    picture = Memgraph(client).picture()
    assert picture.node("Episode", title="Trailers", publish_date="2024-03-01T00:00:00Z")
    assert starts(picture, "SPOKE_IN") == sorted([host, *guests])
    assert (starts(picture, "HOSTS"), starts(picture, "GUESTS_ON")) == ([host], guests)
    assert client.corpus_report("default").issues == []


def test_true_quotes_get_our_offsets_and_times_and_an_invented_one_grounds_nothing(client, uri, sidecar, llm, tmp_path):
    true = draft(
        "Gillian asks about trailers.", "Gillian here from breaking through careers", people=["Gillian", "Zed"]
    )
    llm.reply = completion({"insights": [true, draft("Trailers are dead.", "nobody needs a trailer")]})
    output = ingest(uri, sidecar.url, "example.vtt", *DETAILS, "--llm-url", llm.url, "--no-enrich")
    assert "1 grounded and 1 ungrounded" in output

    hygm("corpus", "export", tmp_path, "--uri", uri)
    picture, (transcript,) = Memgraph(client).picture(), tmp_path.glob("*.txt")
    quote = picture.node("Quote").properties
    assert transcript.read_text()[quote["char_start"] : quote["char_end"]] == true["quotes"][0] == quote["text"]
    assert (quote["timestamp_start_ms"], quote["timestamp_end_ms"]) == (19_080, 25_350)
    assert [
        edge.end.properties["name"] for kind in ("SPOKEN_BY", "MENTIONS_PERSON") for edge in picture.edges(kind)
    ] == ["Gillian"] * 2
    assert picture.node("Insight", grounded=False).name == "Trailers are dead."
    assert [violations(path) for path in tmp_path.glob("*.[kg][gi].json")] == [{}, {}]


def test_missing_details_or_a_failing_llm_write_nothing(client, uri, sidecar, llm):
    assert "--podcast, --date" in ingest(uri, sidecar.url, "example.vtt", "--title", "T", status=1)
    llm.reply = completion("not JSON")
    assert "[llm_failed]" in ingest(uri, sidecar.url, "example.vtt", *DETAILS, "--llm-url", llm.url, status=1)
    assert Memgraph(client).picture().nodes() == []
