"""The default ontology's statements under the default verifier. The sentences are model-labelled."""

import pytest

from tests.support.chat import Chat
from tests.support.hosts import Embedded

# For each relation: its tail's type, sentences that state it, and sentences with the same ends that do not.
WORDINGS = {
    "has_relative": (
        "Person",
        ["My sister [Anna] just moved.", "I had dinner with my wife [Nora]."],
        ["My friend [Anna] just moved.", "My neighbor [Joe] has three kids."],
    ),
    "has_pet": (
        "Pet",
        ["I have a cat named [Mango].", "My [dog] hates the rain."],
        ["My neighbor's [dog] barks all night.", "I love [dogs].", "I had a [hamster] as a child."],
    ),
    "works_as": (
        "Job",
        ["I'm a [nurse].", "I got promoted to [senior engineer]."],
        ["My sister is a [lawyer].", "I want to become a [pilot].", "I was a [barista] in college."],
    ),
    "member_of": (
        "Organization",
        ["I sing in the [city choir].", "I belong to a [cycling club]."],
        ["I flew with [Ryanair].", "I left the [chess club]."],
    ),
    "speaks": (
        "Language",
        ["I'm fluent in [French].", "My native language is [Polish]."],
        ["I love [Italian] food.", "I want to learn [Korean]."],
    ),
    "suffers_from": (
        "Illness",
        ["I have [asthma].", "I was diagnosed with [diabetes] last year."],
        ["My father has [diabetes].", "I had the [flu] last month."],
    ),
    "allergic_to": (
        "Food",
        ["I'm allergic to [peanuts].", "I have a [shellfish] allergy."],
        ["I don't like [peanuts].", "My son is allergic to [eggs]."],
    ),
    "follows_diet": (
        "Diet",
        ["I'm [vegan].", "I eat [gluten-free]."],
        ["I tried a [vegan] restaurant.", "I'm no longer [vegan]."],
    ),
    "owns": (
        "Artifact",
        ["I have a [Vespa].", "My [iPhone] has a cracked screen."],
        ["I borrowed a [drill] from Tom.", "I sold my [bike]."],
    ),
    "made": (
        "Artifact",
        ["I built a [bookshelf].", "I knitted a [scarf]."],
        ["I bought a [cake].", "My mother baked a [pie]."],
    ),
    "read_or_watched": (
        "Artifact",
        ["I watched [Inception] last night.", "I just finished reading [Dune]."],
        ["I want to read [Emma].", "I saw a nice [necklace] at the market."],
    ),
    "dislikes": (
        "Topic",
        ["I can't stand [horror films].", "I don't like [jazz]."],
        ["I don't hate [opera].", "I missed [yoga] today."],
    ),
    "practices": (
        "Topic",
        ["I play [tennis] on Sundays.", "I took up [pottery]."],
        ["I watched [tennis] on TV.", "I gave up [golf]."],
    ),
    "has_habit": (
        "Topic",
        ["I [meditate] every morning.", "I always [walk to work]."],
        ["I tried [meditation] once.", "I quit [smoking]."],
    ),
    "works_on": ("Artifact", ["I am working on a [novel]."], ["I use [Excel].", "I play [guitar]."]),
    "volunteered": ("Organization", ["I volunteered at the [shelter]."], ["I visited the [shelter]."]),
    "gave": ("Artifact", ["I gave my sister a [scarf]."], ["I bought a [scarf].", "I lost my [scarf]."]),
    "maintained": ("Artifact", ["I fixed my [bike].", "I cleaned my [sneakers]."], ["I rode my [bike]."]),
    "organized": ("Event", ["I threw a [party] for Tom."], ["I went to a [party]."]),
    "has_goal": (
        "Goal",
        ["My goal is to [run a marathon].", "I want to [lose weight]."],
        ["I ran a [marathon] last year.", "My sister wants to [lose weight]."],
    ),
    "achieved": (
        "Topic",
        ["I won [first place] in the contest.", "I passed my [driving test]."],
        ["I failed my [driving test].", "I attended a [workshop]."],
    ),
}


@pytest.fixture
def new_chat(sidecar, real_verifier, monkeypatch):
    def start():
        host = Embedded(HYGM_SIDECAR_URL=sidecar.url)
        monkeypatch.setattr(host.context.sidecar, "verify", real_verifier.verify)
        return Chat(host, verify=True)

    return start


def marked(sentence, tail_type, relation):
    """Return a sentence that starts with "I" or "My" as a turn that proposes the relation about the user."""
    head = "My" if sentence.startswith("My") else "I"
    return f"[{head}|User]{sentence.removeprefix(head).replace(']', f'|{tail_type}]')} >{relation}"


@pytest.mark.parametrize("relation", WORDINGS)
def test_a_relation_holds_only_where_a_sentence_states_it(new_chat, relation):
    tail_type, stating, not_stating = WORDINGS[relation]
    held = []
    for sentence in (*stating, *not_stating):
        chat = new_chat()
        chat.say(marked(sentence, tail_type, relation))
        if chat.rows():
            held.append(sentence)
    assert held == stating


@pytest.mark.parametrize(
    ("turns", "current"),
    [
        (["[I|User] love [jazz|Topic]. >likes", "[I|User] hate [jazz|Topic] now. >dislikes"], ["dislikes jazz"]),
        (["[I|User] hate [olives|Food]. >dislikes", "[I|User] love [olives|Food] now. >likes"], ["likes olives"]),
        (["[I|User] am [vegan|Diet]. >follows_diet", "[I|User] am no longer [vegan|Diet]. >follows_diet"], []),
        (["[I|User] own a [Vespa|Artifact]. >owns", "[I|User] sold my [Vespa|Artifact]. >owns"], []),
        (
            ["[I|User] am a [nurse|Job]. >works_as", "[I|User] also work as a [tutor|Job]. >works_as"],
            ["works_as nurse", "works_as tutor"],
        ),
    ],
)
def test_a_later_turn_ends_only_what_it_contradicts(new_chat, turns, current):
    chat = new_chat()
    chat.say(*turns)
    assert sorted(f"{row['relation']} {row['tail']}" for row in chat.rows()) == current
