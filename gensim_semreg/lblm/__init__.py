"""The log-bilinear language model."""

from .model import SemRegLBLM
from .prediction import NextWord
from .run import Epoch

__all__ = ["Epoch", "NextWord", "SemRegLBLM"]
