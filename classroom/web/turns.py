"""Students' saves and hand-ins take turns.

A class's worth at once would poll the record's lock together and crowd out everyone's pages. The server has read a
request's whole body before it gets here, so a slow connection never holds the turn.
"""

from flask import g, request

from .site import site


def take_turn() -> None:
    if request.method == "POST" and request.blueprint == "work":
        site().turn.acquire()
        g.has_turn = True


def end_turn(error: BaseException | None) -> None:
    if g.pop("has_turn", False):
        site().turn.release()
