from copy import deepcopy

import pytest
import torch
from transformers import AutoModel, BertConfig, DebertaV2Config, MPNetConfig

from hygm_sidecar.extractors.gliner2.tuned.encoders import encoder_for
from tests.support.models import DEBERTA_V3, TINY

CONFIGS = {
    "deberta-v3": DebertaV2Config(vocab_size=99, **TINY, **DEBERTA_V3),
    "mpnet": MPNetConfig(vocab_size=99, max_position_embeddings=700, **TINY),
    "another deberta": DebertaV2Config(vocab_size=99, **TINY, **DEBERTA_V3 | {"share_att_key": False}),
    "bert": BertConfig(vocab_size=99, max_position_embeddings=700, **TINY),
}


@pytest.mark.parametrize("lengths", [[1], [64], [601, 37, 300]], ids=str)
@pytest.mark.parametrize("name", CONFIGS)
@torch.inference_mode()
def test_each_row_of_a_batch_gets_the_states_that_transformers_gives_it_alone(name, lengths, device):
    torch.manual_seed(0)
    encoder = AutoModel.from_config(CONFIGS[name]).eval().to(device)
    for parameter in encoder.parameters():
        parameter += 0.1 * torch.randn_like(parameter)
    ids = torch.randint(2, 99, (len(lengths), max(lengths)), device=device)
    places = torch.stack([torch.arange(max(lengths), device=device).flip(0) % length for length in lengths])
    half = torch.float16 if device == "cuda" else torch.bfloat16
    for dtype, tolerance in ((torch.float32, 1e-4), (half, 0.2)):
        states = encoder_for(deepcopy(encoder), dtype)(ids, lengths, places)
        for row, length in enumerate(lengths):
            alone = encoder(input_ids=ids[row, None, :length]).last_hidden_state[0]
            torch.testing.assert_close(states[row].float(), alone[places[row]], atol=tolerance, rtol=0)
