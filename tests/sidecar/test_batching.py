from queue import Queue
from threading import Event

import pytest

from hygm_procedures.core.errors import SidecarBusyError, SidecarFailedError
from hygm_sidecar.batching import Batcher


class BlockedBatcher:
    """A batcher whose model is busy with a first request until `release`. A text's tokens are its characters."""

    def __init__(self, batch_tokens=100, queue_tokens=1000, padding=0.5):
        self.batches, self.results = [], {}
        self._started, self._released = Event(), Event()
        self.batcher = Batcher(self._read, batch_tokens=batch_tokens, queue_tokens=queue_tokens, padding=padding)
        self.submit("first")
        assert self._started.wait(10)

    def submit(self, *items):
        return self.batcher.submit(items, self.results.__setitem__)

    def release(self, *requests):
        """Let the model run, wait for these requests to end, and return the batches after the first."""
        self._released.set()
        for request in requests:
            request.exception(10)
        return self.batches[1:]

    def _read(self, items):
        self._started.set()
        assert self._released.wait(10)
        self.batches.append(items)
        if any("!" in item for item in items):
            raise RuntimeError("out of memory")
        return [item.upper() for item in items]


def test_a_batch_takes_the_nearest_lengths_from_every_request_up_to_its_padded_tokens():
    blocked = BlockedBatcher(batch_tokens=30)
    requests = blocked.submit("a" * 6, "b" * 10), blocked.submit("c" * 9, "d" * 2), blocked.submit("e" * 8)
    assert blocked.release(*requests) == [["b" * 10, "c" * 9, "e" * 8], ["d" * 2], ["a" * 6]]
    assert all(result == item.upper() for item, result in blocked.results.items())
    assert len(blocked.results) == 6


def test_a_short_request_does_not_wait_for_the_whole_of_a_long_one():
    blocked = BlockedBatcher(batch_tokens=1)
    requests = blocked.submit(*(letter * 9 for letter in "abcd")), blocked.submit("z")
    assert blocked.release(*requests).index(["z"]) == 1


def test_a_full_queue_refuses_until_it_has_room_and_then_takes_any_size():
    blocked = BlockedBatcher(queue_tokens=10)
    large = blocked.submit("a" * 500)
    with pytest.raises(SidecarBusyError, match="500 tokens are waiting"):
        blocked.submit("b")
    assert blocked.submit().result(0) is None
    blocked.release(large)
    assert blocked.submit("b").result(10) is None


def test_an_abandoned_request_is_not_read_and_gives_its_room_back():
    blocked = BlockedBatcher(queue_tokens=10)
    assert blocked.submit("a" * 20, "b" * 20).cancel()
    assert blocked.release(blocked.submit("kept")) == [["kept"]]


def test_an_item_that_breaks_the_model_fails_only_its_own_request():
    blocked = BlockedBatcher()
    good, bad = blocked.submit("good", "fine"), blocked.submit("bad!", "x")
    batches = blocked.release(good, bad)
    assert batches[0] == ["good", "fine", "bad!"]
    assert good.exception() is None
    assert blocked.results.keys() == {"first", "good", "fine"}
    with pytest.raises(SidecarFailedError, match="RuntimeError"):
        bad.result()
    assert blocked.submit("next").result(10) is None


def test_several_batches_are_read_at_the_same_time():
    entered, released = Queue(), Event()

    def read(items):
        entered.put(items)
        return [released.wait(10)]

    batcher = Batcher(read, batch_tokens=1, queue_tokens=9, padding=0, concurrent_batches=2)
    request = batcher.submit(["a", "b"], lambda *_: None)
    assert sorted([entered.get(timeout=5), entered.get(timeout=5)]) == [["a"], ["b"]]
    assert not request.done()
    released.set()
    assert request.result(10) is None
