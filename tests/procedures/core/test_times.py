from datetime import UTC, date, datetime

import pytest

from hygm_procedures.core.times import parse_time

MOMENT = datetime(2023, 5, 3, 23, 40, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling",
    [
        "2023-05-03T23:40:00Z",
        " 2023-05-03 23:40 ",
        "2023-05-04t01:40:00+02:00",
        "2023/05/03 (Wed) 23:40",
        "2023/5/3 23:40 UTC",
        datetime(2023, 5, 3, 23, 40),
        MOMENT.timestamp(),
        int(MOMENT.timestamp()) * 1000,
        int(MOMENT.timestamp()) * 1_000_000,
    ],
)
def test_every_unambiguous_spelling_of_a_time_is_the_same_moment(spelling):
    assert parse_time(spelling) == MOMENT


def test_a_date_is_its_midnight():
    assert parse_time(date(2023, 5, 3)) == parse_time("2023-05-03") == datetime(2023, 5, 3, tzinfo=UTC)


@pytest.mark.parametrize("spelling", ["03/05/2023", "2023-04-31", "soon", "", 20230503, True, float("nan"), [2023]])
def test_what_is_ambiguous_or_no_time_is_refused(spelling):
    with pytest.raises(ValueError, match="time"):
        parse_time(spelling)
