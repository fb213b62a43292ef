"""`SemRegLBLM`, one group of methods in each file."""
