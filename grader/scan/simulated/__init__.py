"""Made-up handwriting and a make-believe copier, for the demo, the tests and the benchmark."""
