import pytest

from hygm_procedures.core.errors import InvalidSettingError
from hygm_procedures.core.settings import Settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HYGM_SIDECAR_TIMEOUT", "s3cret"),
        ("HYGM_SIDECAR_URL", "http://ada:s3cret@127.0.0.1"),
        ("HYGM_SIDECAR_TOKEN", "s3cret\n"),
        ("HYGM_LABEL_PREFIX", "s3cret`"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidSettingError, match=name) as raised:
        Settings.from_env()
    assert "s3cret" not in str(raised.value)


def test_an_empty_variable_is_unset_and_an_override_wins(monkeypatch):
    monkeypatch.setenv("HYGM_SIDECAR_TOKEN", "")
    monkeypatch.setenv("HYGM_MODEL", "a")
    monkeypatch.setenv("HYGM_DEVICE", "cpu")
    settings = Settings.from_env(model="b", device=None)
    assert (settings.sidecar_token, settings.model, settings.device) == (None, "b", "cpu")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HYGM_SIDECAR_URL", "http://127.0.0.1:0"),
        ("HYGM_LLM_URL", "http://127.0.0.1:0/v1"),
        ("HYGM_SIDECAR_TIMEOUT", "1e30"),
        ("HYGM_LEASE_SECONDS", "inf"),
        ("HYGM_WORKER_BATCH", str(2**63)),
    ],
)
def test_port_zero_and_huge_numbers_are_refused(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidSettingError, match=name):
        Settings.from_env()
