"""A server's processes, seen from outside."""

import time
from contextlib import contextmanager, suppress

import psutil

from tests.browser.harness import until


def of_each(pid, measure):
    """A worker may be ended at any moment, and is then left out."""
    server, measures = psutil.Process(pid), {}
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):
            measures[process] = measure(process)
    return measures


def workers(pid):
    found = of_each(pid, lambda process: process.ppid() == pid and "spawn_main" in str(process.cmdline()))
    return [process for process, is_worker in found.items() if is_worker]


@contextmanager
def frozen(pid):
    """The workers, which finish nothing meanwhile."""
    stopped = workers(pid)
    for worker in stopped:
        worker.suspend()
    try:
        yield stopped
    finally:
        for worker in stopped:
            with suppress(psutil.Error):
                worker.resume()


def megabytes(pid):
    return int(sum(of_each(pid, lambda process: process.memory_full_info().uss).values()) / 1e6)


def until_idle(pid):
    """Until there are workers, and they have neither used a core nor waited for one in half a second."""

    def states():
        found = of_each(pid, lambda process: (process.status(), process.cpu_times()))
        return [found.get(worker, (psutil.STATUS_RUNNING,)) for worker in workers(pid)]

    def is_idle():
        before = states()
        time.sleep(0.5)
        return before and before == states() and all(state[0] == psutil.STATUS_SLEEPING for state in before)

    until(is_idle)
