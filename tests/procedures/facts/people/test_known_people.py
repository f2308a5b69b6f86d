"""Who a relative is, across sessions."""

import pytest

from tests.support.hosts import Embedded
from tests.support.people import about, in_sessions, workers

WIFE_WORKS = "[My wife] works at Acme."


@pytest.fixture
def memory(sidecar):
    return Embedded(HYGM_SIDECAR_URL=sidecar.url)


def test_a_mother_is_one_person_however_she_is_called(memory):
    in_sessions(memory, "[My mother] called.", "So [my mom] said.", "Ask [Mum].", "I love my dear [mother].")
    assert memory.picture().entities() == [("Person", "my mother")]


@pytest.mark.parametrize("words", ["My friend", "My sister", "My first wife", "His mother", "The doctor"])
def test_other_descriptions_can_mean_someone_else_in_another_session(memory, words):
    in_sessions(memory, f"[{words}] called.", f"[{words}] called.")
    assert len(memory.picture().entities()) == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "naming",
    [
        "[My wife] [Nora] says hello.",
        "My wife [Nora] says hello.",
        "[My wife Nora] says hello.",
        "[My wife], [Nora], says hello.",
        "[My wife]'s name is [Nora].",
        "[My wife] is [Nora].",
        "[Nora] is [my wife].",
        "I came with [Nora], [my wife].",
        "I have a wife called [Nora].",
    ],
)
def test_a_relative_takes_her_name_whichever_session_comes_first(memory, naming, order):
    in_sessions(memory, *[naming, WIFE_WORKS][::order])
    assert workers(memory) == ["Nora"]
    assert memory.check("ada") == {}


@pytest.mark.parametrize(
    "no_naming",
    [
        "[My ex-wife] [Nora] called.",
        "[Tom]'s [wife] [Nora] called.",
        "I went with [my wife], [Nora] and [Tom].",
        "I went with [my wife], [Nora], and [Tom].",
        "According to [my wife], [Nora] has moved.",
        "I told [my wife] [Nora] is coming.",
        "[Nora] is [my wife]'s sister.",
        "[My wife] is [Nora]'s boss.",
        "[My wife]'s sister [Nora] called.",
        'Tom wrote "[my wife] [Nora] is coming".',
        about("Say hello to [your wife] [Nora].", role="assistant"),
        about("[My wife] [Nora] says hello.", speaker="Pavo"),
    ],
)
def test_a_name_that_only_stands_near_a_relative_is_not_hers(memory, no_naming):
    in_sessions(memory, no_naming, WIFE_WORKS)
    assert workers(memory) == ["my wife"]


@pytest.mark.parametrize(
    ("more", "who"),
    [
        ("It rains.", "Anna"),
        ("My sister [Berta] called.", "my sister"),
        ("My little sister [Berta] called.", "my sister"),
        ("My other sister called.", "my sister"),
        ("I have two sisters.", "my sister"),
    ],
)
def test_a_sister_keeps_her_name_only_while_nothing_tells_of_a_second(memory, more, who):
    in_sessions(memory, "My sister [Anna] called.", "[My sister] works at Acme.", more)
    assert workers(memory) == [who]
    assert memory.check("ada") == {}


def test_each_speaker_has_relatives_of_their_own(memory):
    in_sessions(memory, WIFE_WORKS, about(WIFE_WORKS, speaker="Pavo"))
    assert workers(memory) == ["Pavo's wife", "my wife"]
