"""Files, archives, arrays, checks, threads and progress: what knows nothing of words."""
