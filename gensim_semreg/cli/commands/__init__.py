"""Each command: a function from parsed arguments to a report, over calls to the library."""
