"""Train the stand-in and save it."""

import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch

from hygm_sidecar.stand_in.batches import Batches
from hygm_sidecar.stand_in.loss import loss
from hygm_sidecar.stand_in.model import build

SEED = 0
STEPS = 880
_WARM_UP_SHARE = 0.04
_ENCODER_RATE = 5e-4
_HEAD_RATE = 1.5e-3


def train(folder: Path, on_step: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Train the stand-in, and write its checkpoint to `folder`.

    `on_step` is called after every step, with the number of steps done and the total.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(SEED)
        model = build()
        _fit(model, on_step)
    _save(model, folder)


def _fit(model: Any, on_step: Callable[[int, int], None]) -> None:
    """Train the model in place."""
    heads = [*model.boundary_head.parameters(), *model.relation_scorer.parameters()]
    groups = [
        {"params": model.encoder.encoder.layer.parameters(), "lr": _ENCODER_RATE},
        {"params": heads, "lr": _HEAD_RATE},
    ]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, _learning_rate_factor)
    model.train()
    for done, batch in enumerate(islice(Batches(model.processor, Random(SEED)), STEPS), start=1):
        torch.autograd.backward(loss(model, batch))
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        on_step(done, STEPS)


def _learning_rate_factor(step: int) -> float:
    """Return the share of the full learning rate: it rises, stays at 1, and falls to 0 over the last two thirds."""
    return min((step + 1) / (_WARM_UP_SHARE * STEPS), 1.0, 1.5 * (1 - step / STEPS))


def _save(model: Any, folder: Path) -> None:
    """Write the checkpoint whole or not at all. If another process has written one first, keep that one."""
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as temp_folder:
        new_checkpoint = Path(temp_folder) / folder.name
        model.half().save_pretrained(str(new_checkpoint))
        try:
            new_checkpoint.rename(folder)
        except OSError:
            if not (folder / "model.safetensors").is_file():
                raise
