"""The report's charts. Bars show what was lost, so the ink goes where the trouble is."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase

from ...generator.diagrams import STANDARD, Picture, Rect
from ...generator.diagrams.lettering import text_width
from ...generator.diagrams.picture import FAINT, SOFT, Line, Text, centred
from ...grader.marks import Status
from .mastery import Share
from .tally import QuestionTally

_WIDTH = STANDARD.page_width
_LOST: dict[Status, tuple[str, float]] = {
    "wrong": ("wrong", 0.1),
    "blank": ("blank", 0.55),
    "needs-teacher": ("waits for you", 0.85),
}
_LEFT, _TOP, _BARS, _UNDER, _TYPE = 26, 16, 62, 24, 8
_WIDEST_STEP = 22
_SKILLS_WIDTH, _SKILL_ROW, _SKILL_NAMES = 230, 13, 48


def question_chart(tallies: Sequence[QuestionTally]) -> Picture:
    problems = [(number, list(group)) for number, group in groupby(tallies, lambda each: _split(each)[0])]
    step = min(_WIDEST_STEP, (_WIDTH - _LEFT) / (len(tallies) + len(problems) * 0.7))
    base, marks = _TOP + _BARS, list(_legend())
    for percent in (0, 50, 100):
        y, label = base - _BARS * percent / 100, f"{percent}%"
        marks.append(Line(((_LEFT, y), (_WIDTH, y)), 0.3 if percent else 0.7, FAINT))
        marks.append(Text(label, _LEFT - 3 - text_width(label, _TYPE), y + 2.5, _TYPE, grey=SOFT))
    x = _LEFT + step * 0.35
    for number, group in problems:
        marks.append(centred(number, x + step * len(group) / 2, base + _UNDER - 3, _TYPE + 1, True))
        marks.append(Line(((x + 1, base + 12), (x + step * len(group) - 1, base + 12)), 0.5, SOFT))
        for tally in group:
            top = float(base)
            for status, (_, grey) in _LOST.items():
                if height := _BARS * tally.share(status):
                    top -= height
                    marks.append(_bar(Rect(x + step * 0.14, top, step * 0.72, height), grey))
            marks.append(centred(_split(tally)[1], x + step / 2, base + 9, min(_TYPE, step * 1.1)))
            x += step
        x += step * 0.7
    described = (
        f"{each.question.number}: " + ", ".join(f"{each.share(status):.0%} {_LOST[status][0]}" for status in _LOST)
        for each in tallies
    )
    return Picture.of(_WIDTH, base + _UNDER, marks, f"Bar chart of each question. {'. '.join(described)}.")


def skill_chart(shares: Mapping[str, Share]) -> Picture:
    marks: list[Line | Text] = []
    room = _SKILLS_WIDTH - _SKILL_NAMES - 28
    for row, (skill, share) in enumerate(shares.items()):
        y = row * _SKILL_ROW + 3
        marks.append(Text(skill.capitalize(), 0, y + 6.5, _TYPE + 1.5))
        marks.append(_bar(Rect(_SKILL_NAMES, y, room, 7), 0.88))
        marks.append(_bar(Rect(_SKILL_NAMES, y, room * share.percent / 100, 7), SOFT))
        marks.append(Text(f"{share.percent}%", _SKILL_NAMES + room + 4, y + 6.5, _TYPE + 1.5, True))
    described = ", ".join(f"{skill} {share.percent}%" for skill, share in shares.items())
    return Picture.of(_SKILLS_WIDTH, len(shares) * _SKILL_ROW + 2, marks, f"Points earned in each skill: {described}.")


def _split(tally: QuestionTally) -> tuple[str, str]:
    problem = tally.question.number.rstrip(ascii_lowercase)
    return problem, tally.question.number.removeprefix(problem)


def _legend() -> Iterator[Line | Text]:
    x = float(_LEFT)
    for words, grey in _LOST.values():
        yield _bar(Rect(x, 2, 7, 7), grey)
        yield Text(words, x + 10, 8.3, _TYPE + 0.5)
        x += text_width(words, _TYPE + 0.5) + 22


def _bar(rect: Rect, grey: float) -> Line:
    corners = (rect.x, rect.y), (rect.right, rect.y), (rect.right, rect.bottom), (rect.x, rect.bottom)
    return Line(corners, 0, grey, filled=True)
