import numpy as np
import pytest

from hygm_procedures.api.sidecar_client import Sidecar
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.embedding import SentenceEmbedder


def test_texts_of_like_meaning_are_close_whatever_shares_their_request(real_sidecar):
    sidecar = Sidecar(Settings(sidecar_url=real_sidecar))
    reply = sidecar.embed(["electric cars", "sourdough \ud83d " * 400, "electric vehicles", ""])
    cars, bread, vehicles, _ = (np.frombuffer(vector, "<f4") for vector in reply.vectors)
    assert cars @ vehicles > 0.8 > 0.3 > cars @ bread
    assert cars @ np.frombuffer(sidecar.embed(["electric cars"]).vectors[0], "<f4") == pytest.approx(1, abs=1e-4)


def test_a_folder_with_no_model_is_a_coded_error(tmp_path):
    with pytest.raises(ModelUnavailableError, match="HYGM_EMBEDDING_MODEL"):
        SentenceEmbedder(Settings(embedding_model=str(tmp_path))).embed(["text"])
