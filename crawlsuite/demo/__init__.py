"""The model sites that the demo, the tests and the benchmarks share."""
