"""Starting quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For making what lasts to the end, such as modules: no garbage is sought in it, now, later or on leaving."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
