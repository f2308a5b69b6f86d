"""Lets a question go ahead of bulk work, which pauses until the question is answered.

Bulk work calls `give_way` often. Pausing frees the cores and the interpreter's lock, and costs nothing while nobody
asks. A lower priority in the operating system would also slow a bulk load beside any other busy process.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from hygm_sidecar import metrics

LONGEST_PAUSE = 1.0
"""In seconds. A thread earns its pauses by working as long, so endless questions leave bulk work half of the time."""
_THREADS = 4

Result = TypeVar("Result")


class _ThreadState(threading.local):
    answers_questions = False
    pause_left = LONGEST_PAUSE
    resumed_at = 0.0


_this_thread = _ThreadState()
_questions = 0
_questions_changed = threading.Condition()


def _start_question_thread() -> None:
    _this_thread.answers_questions = True


_pool = ThreadPoolExecutor(_THREADS, "hygm-question", _start_question_thread)


async def answer_first(work: Callable[[], Result]) -> Result:
    """Run the work on a thread that is kept for questions, while bulk work pauses."""
    _count_questions(1)
    try:
        with metrics.QUESTION_SECONDS.time():
            return await asyncio.wrap_future(_pool.submit(work))
    finally:
        _count_questions(-1)


def is_question() -> bool:
    """Return whether this thread is answering a question."""
    return _this_thread.answers_questions


def give_way() -> None:
    """Pause while a question is being answered. The caller must hold no lock that a question needs."""
    if not _questions or is_question():
        return
    paused_at = time.monotonic()
    allowed = min(LONGEST_PAUSE, _this_thread.pause_left + paused_at - _this_thread.resumed_at)
    with _questions_changed:
        _questions_changed.wait_for(lambda: not _questions, allowed)
    _this_thread.resumed_at = time.monotonic()
    _this_thread.pause_left = allowed - (_this_thread.resumed_at - paused_at)


def give_way_within(model: Any) -> None:
    """Make a torch model give way before each of its linear layers, since one pass can take seconds."""
    import torch

    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_pre_hook(lambda *_: give_way())


def _count_questions(change: int) -> None:
    global _questions
    with _questions_changed:
        _questions += change
        if not _questions:
            _questions_changed.notify_all()
