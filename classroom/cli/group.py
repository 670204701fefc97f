"""`handprop --help`: the commands in sections, in the order of a teacher's week."""

from typing import Any

import typer
from typer.core import TyperGroup

from .console import warn

SECTIONS = {
    "Start here": ("demo", "serve", "doctor"),
    "The class": ("init", "students", "accommodate", "remove-student"),
    "Hand out": ("list", "generate", "practice", "retake", "export"),
    "Mark": ("grade", "marks", "feedback", "report", "gradebook"),
    "Have the last word": ("mark", "excuse", "drop", "release", "history"),
    "Say whose work it is": ("settle", "assign", "withdraw"),
    "Scanned paper": ("scans", "confirm", "place", "no-page"),
    "Your own networks": ("solve", "check"),
    "Keep it safe": ("backup", "restore"),
}


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        placed = {name for names in SECTIONS.values() for name in names}
        others = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        for title, names in (*SECTIONS.items(), ("More", others)):
            rows = [(name.ljust(width), self._summary(name)) for name in names if name in self.commands]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _summary(self, name: str) -> str:
        return (self.commands[name].help or "").partition("\n\n")[0]

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            warn("\nStopped. Nothing already saved is lost: run the same command again to finish.")
            raise typer.Exit(130) from None
