"""WebAssembly has no threads, so there a pool of them does its jobs one by one."""

import time
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, Self

from .companions import WhenLoaded


def run_in_turn(when_loaded: WhenLoaded) -> None:
    when_loaded("concurrent.futures.thread", _adapt_executor)
    when_loaded("asyncio.selector_events", _adapt_loop)
    when_loaded("multiprocessing.pool", lambda module: setattr(module, "ThreadPool", _Pool))


def _adapt_executor(module: Any) -> None:
    def submit(self: Any, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        future = module._base.Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future

    module.ThreadPoolExecutor.submit = submit


def _adapt_loop(module: Any) -> None:
    """With no sockets and no other thread, a loop has nothing to wait for but the time."""

    def select(self: Any, timeout: float | None) -> list[Any]:
        time.sleep(1 if timeout is None else max(timeout, 0))
        return []

    async def shut_down(self: Any, timeout: float | None = None) -> None:
        pass

    module.selectors.DefaultSelector.select = select
    loop = module.BaseSelectorEventLoop
    loop._make_self_pipe = loop._close_self_pipe = loop._write_to_self = lambda self: None
    loop.shutdown_default_executor = shut_down


class _Pool:
    def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = ()) -> None:
        if initializer:
            initializer(*initargs)

    def __enter__(self) -> Self:
        return self

    def close(self, *_: object) -> None:
        pass

    __exit__ = join = terminate = close

    def apply(self, func: Callable[..., Any], args: Any = (), kwds: Any = None) -> Any:
        return func(*args, **(kwds or {}))

    def map(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = 1) -> Any:
        return [func(item) for item in iterable]

    def starmap(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = 1) -> Any:
        return [func(*items) for items in iterable]

    def imap(self, func: Callable[..., Any], iterable: Iterable[Any], chunksize: Any = 1) -> Any:
        return map(func, iterable)

    imap_unordered = imap

    def __getattr__(self, name: str) -> Any:
        """`apply_async`, `map_async` and `starmap_async`."""
        method = object.__getattribute__(self, name.removesuffix("_async"))

        def start(
            *args: Any, callback: Any = None, error_callback: Any = None, **kwargs: Any
        ) -> Any:
            value = method(*args, **kwargs)
            if callback:
                callback(value)
            return SimpleNamespace(
                get=lambda timeout=None: value, wait=self.close, ready=lambda: True
            )

        return start
