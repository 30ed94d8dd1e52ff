"""Work for the workers' tests, in a module that a worker can import. Each takes a `progress` last, as a task does."""

import os


def echo(content, progress):
    return content


def spin(progress):
    """For ever, and it can be called off."""
    while True:
        progress(1)


def hang(progress):
    """For ever, and only ending its process stops it."""
    progress(1)
    while True:
        pass


def die(times, folder, progress):
    """Dies so many times, and then says how often it was started."""
    starts = len(list(folder.iterdir())) + 1
    (folder / str(starts)).touch()
    if starts <= times:
        os._exit(1)
    return bytes([starts])
