import huggingface_hub
import pytest
from huggingface_hub.utils import filter_repo_objects

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.checkpoints import Checkpoint, locate, locate_verifier


def test_the_whole_default_model_is_downloaded_at_the_chosen_revision(monkeypatch, tmp_path):
    asked = []

    def download(*arguments, **options):
        asked.append((arguments, options))
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert locate(Settings(model_revision="abc")) == Checkpoint("fastino/gliner2.5-base-v1", tmp_path)
    assert asked == [(("fastino/gliner2.5-base-v1",), {"revision": "abc"})]


def test_a_refused_download_points_at_the_llm_extractor(monkeypatch):
    def refuse(*_, **__):
        raise OSError("403 Forbidden")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    with pytest.raises(ModelUnavailableError, match="to `llm` to extract with the LLM at HYGM_LLM_URL"):
        locate(Settings())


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


@pytest.mark.parametrize(
    ("weights", "downloaded"),
    [
        (["model.safetensors", "pytorch_model.bin", "tf_model.h5", "onnx/model.onnx"], "model.safetensors"),
        (["pytorch_model.bin", "flax_model.msgpack", "old/model.safetensors"], "pytorch_model.bin"),
    ],
)
def test_only_one_copy_of_the_verifiers_weights_is_downloaded(monkeypatch, tmp_path, weights, downloaded):
    def download(_, **patterns):
        for name in filter_repo_objects([*weights, "config.json", "spm.model", "training_args.bin"], **patterns):
            (tmp_path / name).touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert locate_verifier(Settings()) == Checkpoint(Settings().verifier, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {downloaded, "config.json", "spm.model"}


def test_a_verifier_in_the_cache_is_found_offline(real_verifier, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert (locate_verifier(Settings()).folder / "model.safetensors").is_file()
