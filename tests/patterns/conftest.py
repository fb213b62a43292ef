import planted_patterns as planted
import pytest

from gensim_semreg import PatternVectors


@pytest.fixture(scope="session")
def sp():
    return PatternVectors(planted.sentences(), workers=1)
