"""The teacher's report as data, for paper, the screen and the terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from ...assignments.sheet import Skill
from ...engine.errors import InputError
from ...grader.copying import Borrowed, CopyFinder
from ...grader.diagnosis import likeliest_mistakes
from ..judging import usual_questions
from ..record import Record
from ..record.sheets import Handout, find_handout, load_sheet, sheets_of
from ..results import Result, results, sheet_results
from ..wording import counted, listed, named
from .mastery import PASSES, Mastery, Share, Skills, mastery_of
from .tally import MistakeTally, QuestionTally, Reteach, Tally, label_of


@dataclass(frozen=True)
class StudentRow:
    id: str
    name: str
    period: str
    score: str
    mastery: dict[Skill, Mastery]
    mistakes: tuple[str, ...]


@dataclass(frozen=True)
class Copying:
    student: str
    sources: tuple[str, ...]
    answers: tuple[Borrowed, ...]
    unexplained: int


@dataclass(frozen=True)
class Report:
    handout: str
    title: str
    period: str  # empty for the whole class
    periods: list[str]  # all that have sheets
    expected: int  # students who are not excused
    handed_in: int
    median_percent: int | None  # of the points marked so far
    reteach: list[Reteach]
    mistakes: list[MistakeTally]
    questions: list[QuestionTally]
    skills: dict[str, Share]
    days: dict[str, dict[Skill, Share]]  # the class's shares in each assignment with marked work
    missing: list[str]
    waiting: list[str]
    copying: list[Copying]
    students: list[StudentRow]


def report_for(record: Record, name: str, period: str = "") -> Report:
    with record.transaction(writing=False):
        handout = find_handout(record, name)
        everyone = results(record, handout.name)
        chosen = _in_period(everyone, period)
        names = Counter(each.name for each in everyone)
        every_sheet = sheet_results(record, sheets_of(record, handout))
        who = {
            each.code: each.name if names[each.name] == 1 and each.name else named(each.name, each.id)
            for each in every_sheet
        }
        expected = [each for each in chosen if not each.excused]
        worked = {each.code for each in expected if each.attempted}

        tally, finder, skills = Tally(), CopyFinder(), Skills()
        shares = [skills.shares(each) for each in expected if each.attempted]
        # Those with the usual questions go first, so that questions are numbered as on most sheets.
        layouts = Counter(each.issued.questions for each in every_sheet)
        for each in sorted(every_sheet, key=lambda each: -layouts[each.issued.questions]):
            sheet = load_sheet(record, each.code)
            finder.add(sheet, each.answers, each.marks)
            if each.code in worked:
                tally.add(each, sheet, who[each.code])
        mastery = mastery_of(record, (each.id for each in chosen), skills)

    by_skill: dict[str, Share] = defaultdict(Share)
    for skill, share in (item for each in shares for item in each.items()):
        by_skill[skill] += share
    # Until the written answers are marked, only their blanks would count.
    if any(slot.kind == "written" for each in expected for slot in each.waiting):
        by_skill.pop("writing", None)
    percents = [sum(each.values(), Share()).percent for each in shares if each]
    order = {slot.name: at for at, slot in enumerate(usual_questions([each.issued for each in every_sheet]))}
    ids = {each.id for each in chosen}
    own_sheets = [each for each in every_sheet if each.id in ids and not each.excused]
    own_codes = {each.code for each in own_sheets}
    return Report(
        handout=handout.name,
        title=handout.title,
        period=chosen[0].period if period else "",
        periods=_periods(everyone),
        expected=len(expected),
        handed_in=sum(each.handed_in for each in expected),
        median_percent=round(median(percents)) if percents else None,
        reteach=tally.reteach(),
        mistakes=tally.mistakes,
        questions=sorted(tally.questions.values(), key=lambda each: order[each.question.name]),
        skills=dict(by_skill),
        days=_class_days(mastery),
        missing=[who[each.code] for each in expected if not each.handed_in and not each.held],
        waiting=list(_waiting(own_sheets, [each for each in expected if each.held], who, handout)),
        copying=[
            Copying(who[each.code], tuple(who[code] for code in each.sources), each.answers, each.unexplained)
            for each in finder.suspicions()
            if each.code in own_codes
        ],
        students=[_row(each, who[each.code], mastery[each.id]) for each in chosen],
    )


def _periods(everyone: list[Result]) -> list[str]:
    return list(dict.fromkeys(each.period for each in everyone if each.period))


def _in_period(everyone: list[Result], period: str) -> list[Result]:
    def plain(text: str) -> str:
        return text.casefold().removeprefix("period").strip(" -")

    chosen = [each for each in everyone if not period or plain(each.period) == plain(period)]
    if period and not chosen:
        known = listed(_periods(everyone))
        raise InputError(f"Nobody is in period {period!r}. " + (f"Choose from {known}." if known else "Leave it out."))
    return chosen


def _row(result: Result, name: str, mastery: dict[Skill, Mastery]) -> StudentRow:
    score = "excused" if result.excused else f"{result.score}/{result.most}" if result.handed_in else ""
    mistakes = tuple(map(label_of, dict.fromkeys(likeliest_mistakes(result.marks).values())))
    return StudentRow(
        result.id, name, result.period, score + "+" * bool(result.waiting and not result.excused), mastery, mistakes
    )


def _class_days(mastery: dict[str, dict[Skill, Mastery]]) -> dict[str, dict[Skill, Share]]:
    days: dict[str, dict[Skill, Share]] = defaultdict(lambda: dict.fromkeys(PASSES, Share()))
    for skills in mastery.values():
        for skill, each in skills.items():
            for assignment, share in each.days.items():
                days[assignment][skill] += share
    return dict(days)


def _waiting(sheets: Sequence[Result], held: Sequence[Result], who: dict[str, str], handout: Handout) -> Iterator[str]:
    slots = [(each, slot) for each in sheets for slot in each.waiting]
    if written := [slot.number for _, slot in slots if slot.kind == "written"]:
        yield f"{counted(len(written), 'written answer')}, in {listed(dict.fromkeys(written), most=8)}."
    if unclear := [f"{who[each.code]} {slot.number}" for each, slot in slots if slot.kind != "written"]:
        yield f"{counted(len(unclear), 'answer')} to check: {listed(unclear, most=5)}."
    if replaced := [who[each.code] for each in sheets if each.replaced]:
        yield f"New work replaced an answer that you marked: {listed(replaced, most=5)}."
    if held:
        yield f"Work held until you say whose it is: {listed((who[each.code] for each in held), most=5)}."
