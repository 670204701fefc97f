"""Jinja templates, CSS and fonts."""
