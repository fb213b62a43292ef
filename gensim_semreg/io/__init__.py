"""Loading vectors of any kind, and exporting them for other programs."""
