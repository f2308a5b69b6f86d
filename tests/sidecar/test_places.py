from concurrent.futures import Future

import pytest
from fastapi.testclient import TestClient

from hygm_procedures.api.sidecar_messages import PlacesResponse
from hygm_sidecar import gazetteer
from hygm_sidecar.app import create_app
from hygm_sidecar.places import look_up


def lies_within(inner, outer):
    assert look_up(inner)
    assert look_up(outer)
    return any(path.startswith(look_up(outer)) for path in look_up(inner))


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Graz", "Styria"),
        ("Graz", "Austria"),
        ("Graz", "Europe"),
        ("Styria", "Austria"),
        ("London", "the UK"),
        ("London, Ontario", "Canada"),
        ("Paris", "France"),
        ("Paris, Texas", "the US"),
        ("Austin, TX", "Texas"),
        ("Springfield, Illinois, USA", "Illinois"),
        ("Edinburgh", "Scotland"),
        ("Scotland", "United Kingdom"),
        ("Brooklyn", "New York"),
        ("New York", "U.S.A."),
        ("Hallstatt, Austria", "Austria"),
        ("Lend, Graz", "Graz"),
    ],
)
def test_a_place_lies_within_a_wider_one(inner, outer):
    assert lies_within(inner, outer)


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        ("Graz", "Canada"),
        ("Graz", "Vienna"),
        ("Austria", "Graz"),
        ("London", "Canada"),
        ("London", "Scotland"),
        ("Paris, Texas", "France"),
        ("Sintra", "Lisbon"),
        ("Mexico", "Asia"),
    ],
)
def test_a_place_does_not_lie_within_another(inner, outer):
    assert not lies_within(inner, outer)


@pytest.mark.parametrize(
    ("name", "other_name"),
    [
        ("Wien", "Vienna"),
        ("東京", "Tokyo"),
        ("NYC", "New York City"),
        ("sao  paulo", "São Paulo"),
        ("Holland", "the Netherlands"),
        ("Graz, Styria, Austria", "Graz,"),
    ],
)
def test_two_names_can_mean_one_place(name, other_name):
    assert look_up(name) == look_up(other_name) != ()


@pytest.mark.parametrize("name", ["", " ", ",", "...", "the", "my closet", "Graz, Narnia", "🙂", "\0", "\ud83d"])
def test_an_unknown_name_means_no_place(name):
    assert look_up(name) == ()


def test_the_route_answers_in_order_even_before_the_models_have_loaded():
    names = ["Austria", "x" * 100_000, "Åβ 🙂, Austria"]
    reply = TestClient(create_app(Future(), None)).post("/v1/places", json={"names": names})
    country, unknown, (village,) = PlacesResponse.model_validate(reply.json()).places
    assert (country, unknown) == (("EU/AT/",), ())
    assert village.startswith("EU/AT/")


def test_the_gazetteer_is_built_once_unless_its_cache_is_damaged_or_cannot_be_written(tmp_path, monkeypatch):
    built = []

    def build():
        built.append(gazetteer.Gazetteer(areas={"europe": ["EU/"]}))
        return built[-1]

    monkeypatch.setattr(gazetteer, "_build", build)
    assert gazetteer.load(tmp_path) == gazetteer.load(tmp_path)
    assert len(built) == 1
    (cached,) = tmp_path.iterdir()
    cached.write_text("{")
    assert gazetteer.load(tmp_path) == gazetteer.load(cached / "not a folder") == built[0]
    assert len(built) == 3
