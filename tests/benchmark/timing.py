"""A clock, and tables of what it measured."""

import os
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import perf_counter


@contextmanager
def scratch_folder():
    home = os.getcwd()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(home)


def seconds(run):
    start = perf_counter()
    run()
    return perf_counter() - start


def best(run):
    """The best of three runs, or the one run of a slow job."""
    first = seconds(run)
    return first if first > 2 else min(first, seconds(run), seconds(run))


def print_heading(*names):
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_growth(jobs):
    """Time each job, a function from a size to something to run, at the sizes 1 and 10."""
    print_heading("Job", "As stated, ms", "Ten times that, ms", "Growth")
    for name, prepare in jobs.items():
        usual, large = (best(prepare(size)) for size in (1, 10))
        print_row(name, f"{1000 * usual:,.1f}", f"{1000 * large:,.1f}", f"{large / usual:.1f}×")
