"""Word vectors of any kind: building and accepting `KeyedVectors`, and word queries."""
