"""Work for the workers' tests, in a module that a worker can import."""

import os


def spin(*_, **__):
    while True:
        pass


def die(times, folder):
    """Dies so many times, and then says how often it was started."""
    starts = len(list(folder.iterdir())) + 1
    (folder / str(starts)).touch()
    if starts <= times:
        os._exit(1)
    return starts
