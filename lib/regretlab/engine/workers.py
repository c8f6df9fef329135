"""Share a job's batches of runs among threads, or among an executor's workers."""

import functools
import os
import sys
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np

T = TypeVar("T")
MOST_TASKS = 32  # each task carries a copy of the job
QUIET_SECONDS = 1.5  # shorter work shows no progress bar
# The places in a worker's status: whether to stop; the rounds that it has played; the present round; of the
# runs that are played side by side, the present one and the last; and which of a reader's methods is running.
STOP, PLAYED, ROUND, SEAT, LAST_SEAT, METHOD = range(6)
_live_jobs: dict[str, Any] = {}


class Worker(Protocol):
    def play(self, runs: range) -> None: ...

    def stop(self) -> None:
        """From another thread, make `play` return soon."""


def new_status() -> Any:
    return np.zeros(40, np.int64)[16:24]  # on cache lines of its own


def batches_of(runs: int, size: int) -> list[range]:
    return [range(start, min(start + size, runs)) for start in range(0, runs, size)]


def on_threads(workers: Sequence[Worker], batches: list[range]) -> None:
    """Play every batch. Compiled code is deaf to Ctrl-C, so this thread only waits, and passes one on."""
    waiting, stopping = iter(batches), threading.Event()

    def work(worker: Worker) -> None:
        for batch in waiting:
            if not stopping.is_set():
                worker.play(batch)

    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            futures = [pool.submit(work, worker) for worker in workers]
            while True:
                # Wake often: on some systems an endless wait is deaf to Ctrl-C.
                done, not_done = wait(futures, 0.1, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if not not_done:
                    return
        finally:
            stopping.set()
            for worker in workers:
                worker.stop()


def on_executor(job: Callable[[range], T], runs: int, executor: Executor) -> list[T]:
    """The job's result for each batch. Cloudpickle also carries classes that were defined in a notebook."""
    import cloudpickle

    # A worker in this process takes the job itself: unpickling a class here would overwrite the reader's own.
    _live_jobs[token := uuid.uuid4().hex] = job
    payload, futures = b"" if isinstance(executor, ThreadPoolExecutor) else cloudpickle.dumps(job), []
    try:
        for batch in batches_of(runs, -(-runs // MOST_TASKS)):
            futures.append(executor.submit(_do_task, token, payload, batch))
        with progress_bar(len(futures), lambda: sum(future.done() for future in futures), "task"):
            return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
        del _live_jobs[token]


def _do_task(token: str, payload: bytes, batch: range) -> Any:
    return (_live_jobs.get(token) or _unpickled(token, payload))(batch)


@functools.lru_cache(maxsize=1)
def _unpickled(token: str, payload: bytes) -> Any:
    import cloudpickle

    return cloudpickle.loads(payload)


_one_bar = threading.Lock()  # a notebook cannot move the cursor up, which a second bar needs


@contextmanager
def progress_bar(total: int, done: Callable[[], int], unit: str = "round") -> Iterator[None]:
    """Show a bar while slow work runs, in a notebook or a terminal but never in the built book."""
    finished, is_outermost = threading.Event(), _one_bar.acquire(blocking=False)

    def watch() -> None:
        if not is_outermost or finished.wait(QUIET_SECONDS) or os.environ.get("REGRETLAB_STATIC"):
            return
        from tqdm import tqdm

        # In a notebook it is text too, since a widget would be an error when the notebook is reopened.
        shown: Any = {"file": sys.stdout} if "ipykernel" in sys.modules else {"disable": None}
        with tqdm(total=total, unit=unit, unit_scale=True, leave=False, **shown) as bar:
            while not finished.wait(0.1):
                bar.update(done() - bar.n)
            bar.update(total - bar.n)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        if is_outermost:
            _one_bar.release()
        finished.set()
        watcher.join()
