"""Chooses the device, the precision and the batch sizes that suit this machine."""

import math
from typing import NamedTuple

import torch

from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import Settings

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


class Plan(NamedTuple):
    """How to run the model.

    `padding` is the largest share of a batch's row that may be padding. `concurrent_batches` are read at once, each
    with `threads` torch threads. Two batches that never wait for each other are faster than one with twice the threads,
    above all on a machine that has other work.
    """

    device: str
    precision: str
    batch_tokens: int
    padding: float
    concurrent_batches: int
    threads: int


def choose_plan(settings: Settings) -> Plan:
    """Return the default plan for the device, with the settings' precision and batch size where they give one."""
    if _resolve_device(settings.device) == "cuda":
        plan = Plan("cuda", "fp16", batch_tokens=32_768, padding=0.4, concurrent_batches=2, threads=1)
    else:
        plan = _cpu_plan()
    if settings.precision != "auto":
        plan = plan._replace(precision=settings.precision)
    if settings.batch_tokens:
        plan = plan._replace(batch_tokens=settings.batch_tokens)
    return plan


def _cpu_plan() -> Plan:
    """Return a plan that reads one window a batch, and splits the cores between two batches."""
    cores = torch.get_num_threads()
    concurrent_batches = min(2, cores)
    return Plan(
        device="cpu",
        precision="bf16" if _has_native_bf16() else "fp32",
        batch_tokens=1,
        padding=0.1,
        concurrent_batches=concurrent_batches,
        threads=math.ceil(cores / concurrent_batches),
    )


def use_threads(count: int) -> None:
    """Set torch's thread count for the calling thread, and for threads that have not used torch yet."""
    torch.get_num_threads()  # A thread's first use of torch would undo the next line.
    torch.set_num_threads(count)


def _resolve_device(device: str) -> str:
    """Return the device to use. "auto" means the GPU if there is one."""
    if device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelUnavailableError("HYGM_DEVICE is cuda, but torch sees no GPU; check the driver and torch's build")
    return device


def _has_native_bf16() -> bool:
    """Return whether the processor has bf16 instructions. Without them, bf16 is emulated and slower than fp32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
