"""The class record, rosters, gradebooks, and the front ends."""
