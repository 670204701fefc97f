"""What runs inside a sandbox. It uses only Python's own library and NumPy, and nothing else of handprop."""
