"""How the model is run on this machine."""

import math
from typing import NamedTuple

import torch

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


class Plan(NamedTuple):
    """`padding` is the share of a window's place in a batch that may be padding.

    `lanes` is the number of batches under way, and `threads` is torch's for each. Two lanes that never wait for each
    other outrun one with twice the threads, most of all on a machine that has other work.
    """

    device: str
    precision: str
    batch_tokens: int
    padding: float
    lanes: int
    threads: int


def plan(settings: Settings) -> Plan:
    cores = torch.get_num_threads()
    lanes = min(2, cores)
    threads = math.ceil(cores / lanes)
    if _device(settings.device) == "cuda":
        usual = Plan("cuda", "fp16", batch_tokens=32_768, padding=0.4, lanes=2, threads=1)
    else:
        precision = "bf16" if _multiplies_bf16() else "fp32"
        usual = Plan("cpu", precision, batch_tokens=1, padding=0.1, lanes=lanes, threads=threads)
    return usual._replace(
        precision=usual.precision if settings.precision == "auto" else settings.precision,
        batch_tokens=settings.batch_tokens or usual.batch_tokens,
    )


def use_threads(count: int) -> None:
    """For the calling thread, and for those that have yet to use torch."""
    torch.get_num_threads()  # A thread's first use of torch would undo the next line.
    torch.set_num_threads(count)


def _device(device: str) -> str:
    if device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelUnavailableError("HYGM_DEVICE is cuda, but torch sees no GPU; check the driver and torch's build")
    return device


def _multiplies_bf16() -> bool:
    """Other processors emulate it, more slowly than they multiply fp32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
