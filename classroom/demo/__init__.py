"""A sample class, taken through a week by the real commands. Every student, and all their work, is made up."""

from .week import demo_steps, what_to_open

__all__ = ["demo_steps", "what_to_open"]
