import huggingface_hub
import pytest

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.checkpoints import Checkpoint, locate


def test_the_whole_default_model_is_downloaded_at_the_chosen_revision(monkeypatch, tmp_path):
    asked = []

    def download(*arguments, **options):
        asked.append((arguments, options))
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert locate(Settings(model_revision="abc")) == Checkpoint("fastino/gliner2.5-base-v1", tmp_path)
    assert asked == [(("fastino/gliner2.5-base-v1",), {"revision": "abc"})]


def test_a_refused_download_is_an_error_and_never_the_stand_in(monkeypatch, stand_in):
    def refuse(*_, **__):
        raise OSError("403 Forbidden\nmore")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    with pytest.raises(ModelUnavailableError, match=r"\(403 Forbidden\); set HYGM_MODEL"):
        locate(Settings.from_env())


def test_a_folder_is_used_as_it_is_and_a_mistyped_one_is_named(tmp_path):
    assert locate(Settings(model=str(tmp_path))) == Checkpoint(tmp_path.name, tmp_path)
    with pytest.raises(ModelUnavailableError, match="nowhere is not a folder"):
        locate(Settings(model=str(tmp_path / "nowhere")))


def test_an_untrained_stand_in_says_how_to_get_it(tmp_path):
    with pytest.raises(ModelUnavailableError, match="hygm stand-in"):
        locate(Settings(model="stand-in", cache_dir=tmp_path))
