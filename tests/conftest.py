import pytest
from hypothesis import settings

from gensim_semreg import _native

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(params=_native.BUILDS)
def kernels(request):
    """Each kernel build that this machine runs."""
    return _native.load_build(request.param)
