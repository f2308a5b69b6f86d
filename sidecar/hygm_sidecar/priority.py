"""Lets a recall question go ahead of bulk work, which pauses until the question is answered.

Bulk work calls `pause_for_questions` often. Pausing frees the cores and the interpreter's lock, and costs nothing
while there is no question. A lower priority in the operating system would also slow a bulk load beside any other
busy process.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from hygm_sidecar import metrics

LONGEST_PAUSE = 1.0
"""The most seconds that bulk work pauses at a time.

A thread may pause only for as long as it has worked, so an endless stream of questions leaves it half of the time.
"""
_QUESTION_THREADS = 4

Result = TypeVar("Result")


class _ThreadState(threading.local):
    """Whether a thread is kept for questions, and otherwise how many seconds of pause it had left when it resumed."""

    answers_questions = False
    pause_left = LONGEST_PAUSE
    resumed_at = 0.0


_this_thread = _ThreadState()
_open_questions = 0
_questions_changed = threading.Condition()


def _start_question_thread() -> None:
    _this_thread.answers_questions = True


_question_pool = ThreadPoolExecutor(_QUESTION_THREADS, "hygm-question", _start_question_thread)


async def answer_first(work: Callable[[], Result]) -> Result:
    """Run the work on a thread that is kept for questions, while bulk work pauses."""
    _count_questions(1)
    try:
        with metrics.QUESTION_SECONDS.time():
            return await asyncio.wrap_future(_question_pool.submit(work))
    finally:
        _count_questions(-1)


def is_question() -> bool:
    """Return whether this thread is answering a question."""
    return _this_thread.answers_questions


def pause_for_questions() -> None:
    """Pause while a question is being answered. The caller must hold no lock that a question needs."""
    if not _open_questions or is_question():
        return
    paused_at = time.monotonic()
    seconds_worked = paused_at - _this_thread.resumed_at
    allowed_seconds = min(LONGEST_PAUSE, _this_thread.pause_left + seconds_worked)
    with _questions_changed:
        _questions_changed.wait_for(lambda: not _open_questions, allowed_seconds)
    _this_thread.resumed_at = time.monotonic()
    seconds_paused = _this_thread.resumed_at - paused_at
    _this_thread.pause_left = allowed_seconds - seconds_paused


def add_pause_hooks(model: Any) -> None:
    """Make a torch model pause for questions before each linear layer, since one forward pass can take seconds."""
    import torch

    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_pre_hook(lambda *_: pause_for_questions())


def _count_questions(change: int) -> None:
    """Add `change` to the number of open questions, and wake the paused threads when none is left."""
    global _open_questions
    with _questions_changed:
        _open_questions += change
        if not _open_questions:
            _questions_changed.notify_all()
