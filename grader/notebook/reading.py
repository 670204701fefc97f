"""Each notebook's answers: from its source where that settles them, and otherwise from the sandbox."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from fractions import Fraction
from math import isclose

from ...assignments.sheet import Question, Sheet
from ..answers import Answer, Answers, Outcome
from ..sandbox import Sandbox, Unavailable
from ..sandbox.program import Results
from .parsing import Notebook
from .plan import Pending, Plan
from .trials import has_helpers, helped_name
from .values import answer_from_value, is_unfinished

NO_SANDBOX = "It needs the student's code to be run, and there is no sandbox on this computer."
_READ_AHEAD = 64
_LONGEST_CODE = 5000


def read_answers(jobs: Iterable[tuple[Notebook, Sheet]], sandbox: Sandbox) -> Iterator[Answers]:
    """One try for each job, in order."""
    started: deque[tuple[Plan, Future[Results] | None]] = deque()
    try:
        for notebook, sheet in jobs:
            plan = Plan(notebook, sheet)
            program = plan.program
            started.append((plan, sandbox.submit(program) if program else None))
            while started and (len(started) > _READ_AHEAD or started[0][1] is None or started[0][1].done()):
                yield _answers(*started.popleft())
        while started:
            yield _answers(*started.popleft())
    finally:
        for _, running in started:
            if running:
                running.cancel()


def _answers(plan: Plan, running: Future[Results] | None) -> Answers:
    try:
        results = running.result() if running else None
    except Unavailable:
        results = None
    answers = dict(plan.settled)
    for name, pending in plan.pending.items():
        question = plan.questions[name]
        if pending.step is None:
            answer = _if_changed(answers.get(name), question, results)
        elif results is None:
            answer = _in_doubt(pending, NO_SANDBOX)
        elif question.kind == "code":
            answer = _checked(pending, question, results)
        else:
            answer = _computed(pending, question, results)
        if answer:
            answers[name] = answer
    return {name: answers[name] for name in plan.questions if name in answers}


def _if_changed(in_source: Answer | None, question: Question, results: Results | None) -> Answer | None:
    if results is None or question.name not in results.values:
        doubt = NO_SANDBOX if results is None else "The notebook passed its time limit."
        return in_source or Answer(text="", doubt=doubt)
    outcome = results.values[question.name]
    answer = None if outcome.error else answer_from_value(outcome.value, question)
    if answer and in_source and answer.number and in_source.number:
        return in_source if isclose(Fraction(answer.number), Fraction(in_source.number), rel_tol=1e-15) else answer
    return answer or in_source


def _computed(pending: Pending, question: Question, results: Results) -> Answer | None:
    name = question.name
    if reason := _cut_short(name, pending, results):
        return _in_doubt(pending, reason)
    if error := results.values[name].error:
        return _in_doubt(pending, f"Its value could not be read: {error}.")
    return answer_from_value(results.values[name].value, question) or _in_doubt(pending, "It comes to no value.")


def _checked(pending: Pending, question: Question, results: Results) -> Answer | None:
    fairest = helped_name(question) if has_helpers(question) else question.name
    own, helped = results.outcomes.get(question.name, ()), results.outcomes.get(fairest, ())
    reason = _cut_short(fairest, pending, results) or _not_their_fault(helped, results)
    if not reason and all(is_unfinished(outcome.value) for outcome in own + helped):
        return None
    answer = _in_doubt(pending, reason) if reason else Answer(text=pending.text[:_LONGEST_CODE])
    if pending.step in results.errors:
        return answer
    return answer.model_copy(update={"outcomes": own, "helped": () if helped == own else helped})


def _cut_short(name: str, pending: Pending, results: Results) -> str | None:
    if name in results.stopped:
        return f"The code {results.stopped[name]}."
    if name not in results.values and name not in results.outcomes:
        return "The notebook passed its time limit before this could be worked out."
    if pending.step in results.errors:
        return f"The code for it failed: {results.errors[pending.step]}."
    return None


def _not_their_fault(outcomes: Sequence[Outcome], results: Results) -> str | None:
    errors = [outcome.error for outcome in outcomes if outcome.error]
    if any(error.startswith("NameError") for error in errors):
        # The name may be missing only because of what the sandbox left out or stopped.
        errors += results.errors.values()
    for error in errors:
        if error.startswith(("ModuleNotFoundError", "ImportError", "PermissionError", "EOFError", "it ")):
            return f"It relies on code that could not be run here: {error}."
    return None


def _in_doubt(pending: Pending, reason: str) -> Answer:
    return Answer(text=pending.text[:_LONGEST_CODE], doubt=reason.encode(errors="replace").decode())
