"""Reads answers, runs student code in a sandbox, and marks through pytest."""
