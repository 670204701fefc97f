import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace


@cache
def benchmark(name):
    """A benchmark's functions, for a test to run on a small share of its cases."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / f"{name}.py")))
