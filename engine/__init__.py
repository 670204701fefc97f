"""Networks, the three passes, steps, mistakes and training. No I/O."""
