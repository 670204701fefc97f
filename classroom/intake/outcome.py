"""What reading a round of submissions comes to, before any of it is saved."""

from collections import defaultdict
from dataclasses import dataclass, field

from ...grader.sandbox import Sandbox
from ..record.submissions import Held
from ..record.tries import Try
from ..scoring import Offer


@dataclass
class Intake:
    offers: dict[str, list[Offer]] = field(default_factory=lambda: defaultdict(list))  # by sheet code
    held: list[Held] = field(default_factory=list)
    problems: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))  # by submission
    read_again: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def offer(self, work: Try, *, may_lower: bool = True) -> None:
        self.offers[work.code].append(Offer(work, may_lower))

    def offered_for(self, code: str) -> list[Try]:
        return [offer.work for offer in self.offers.get(code, ())]

    def sandbox_notes(self, sandbox: Sandbox, handout: str) -> list[str]:
        if not (self.read_again and sandbox.refusal):
            return []
        return [f"{sandbox.refusal} Once `handprop doctor` finds a sandbox: handprop grade {handout} --again"]

    def in_order(self) -> list[Offer]:
        """As their files came in, whether notebooks or tables."""
        every = (offer for offers in self.offers.values() for offer in offers)
        return sorted(every, key=lambda offer: offer.work.submission or 0)
