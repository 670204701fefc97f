"""The only place where student code runs."""

from .contract import Limits, SandboxKind, Unavailable
from .pool import Sandbox, sandbox_report

__all__ = ["Limits", "Sandbox", "SandboxKind", "Unavailable", "sandbox_report"]
