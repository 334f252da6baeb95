"""What the tests and the benchmarks share: twins, stand-ins and ways to run the product."""
