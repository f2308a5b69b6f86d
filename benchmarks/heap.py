"""A query module that counts the memory blocks that Memgraph's Python holds, for `leaks.py`."""

import gc
import sys

import mgp


@mgp.read_proc
def blocks() -> mgp.Record(blocks=int):
    gc.collect()
    return mgp.Record(blocks=sys.getallocatedblocks())
