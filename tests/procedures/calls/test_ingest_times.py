import pytest

from hygm_procedures.core.errors import InvalidArgumentError, InvalidTurnError


@pytest.mark.parametrize("procedure", ["ingest", "enqueue"])
@pytest.mark.parametrize("at", ["2024-03-01T09:00+18:01", "2024-03-01T09:00-23:59", "2024-03-01T09:00+05:30:15"])
def test_a_zone_offset_that_memgraph_cannot_store_is_refused(host, procedure, at):
    with pytest.raises(InvalidTurnError, match=r"turns\[0\].at must have a zone offset from -18:00 to \+18:00"):
        host.call(procedure, "ada", "s", [{"text": "I visited Graz", "at": at}])
    with pytest.raises(InvalidArgumentError, match="started_at must have a zone offset"):
        host.call(procedure, "ada", "s", [{"text": "I visited Graz"}], {"started_at": at})
    assert not host.picture().nodes()
