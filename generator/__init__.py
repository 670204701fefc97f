"""Draws versions, and turns them into diagrams, PDFs, notebooks and exports."""
