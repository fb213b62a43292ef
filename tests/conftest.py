import os
from pathlib import Path

import pytest
from hypothesis import settings

from gensim_semreg import _native

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    """A child Python looks in its folder first, where it would find the source with no kernels."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(_native.__file__).parents[2]), prepend=os.pathsep)


@pytest.fixture(params=_native.BUILDS)
def kernels(request):
    """Each kernel build that this machine runs."""
    return _native.load_build(request.param)
