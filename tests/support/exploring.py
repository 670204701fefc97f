"""The explorer through Flask's client, pressed as its page's script presses it."""

import re

from markupsafe import Markup
from support.classes import ROSTER, Classroom

from handprop.assignments.catalog import Catalog
from handprop.classroom.record.sheets import Handout, add_sheet, codes_in_use
from handprop.classroom.record.students import students
from handprop.generator.dealing import Dealer


def issue(room, *names, textbook=False):
    """Give each student a sheet of each assignment. Nothing is printed, as the explorer reads only the record."""
    with room.record() as record, record.transaction():
        everyone = students(record)
        for assignment in map(Catalog(room.folder).assignment, names):
            dealer = Dealer(assignment, "a fixed secret", (), codes_in_use(record), textbook, code_exercises=False)
            handout = Handout(assignment.name, assignment.name, assignment.title, assignment.purpose)
            for student, sheet in zip(everyone, dealer.deal([frozenset()] * len(everyone)), strict=True):
                add_sheet(record, sheet, handout, "own", student.id)
    return room


def class_with(parent, *names, textbook=False, roster=ROSTER):
    return issue(Classroom.make(parent, roster=roster), *names, textbook=textbook)


class Explorer:
    def __init__(self, client, predictor):
        self.client, self.url, self.state = client, f"/explore/{predictor}", ""
        self.press("look")

    def send(self, action, name="", text="", **more):
        body = {"action": action, "name": name, "text": text, "state": self.state, "weights": True, **more}
        return self.client.post(self.url, json=body, headers={"Accept": "application/json"})

    def press(self, action, name="", text="", **more):
        reply = self.send(action, name, text, **more)
        assert reply.status_code == 200, reply.text
        self.screen, self.state = reply.json, reply.json["state"]
        return self

    def refusal(self, action, name="", text="", status=422):
        reply = self.send(action, name, text)
        assert reply.status_code == status, reply.text
        return reply.json["error"]

    def says(self, part="panel"):
        return Markup(self.screen["parts"][part].replace("</t", " </t")).striptags()

    def number(self, name):
        """What its text box holds."""
        return self.screen["fields"][f"number-{name}"]

    @property
    def marks(self):
        """The numbers on the diagram, by name."""
        found = re.findall(r'data-name="(\w+)"><rect [^>]*/><text [^>]*>([^<]*)', self.screen["parts"]["diagram"])
        return dict(found)

    def wires(self, light):
        found = re.findall(
            r'class="wire ([^"]*)" data-action="light" data-name="(\w+)"', self.screen["parts"]["diagram"]
        )
        return {name for classes, name in found if light in classes.split()}

    def reveal(self, view):
        return self.press("view", view).press("finish").marks

    def train(self):
        """One whole run."""
        while self.press("train").screen["isTraining"]:
            pass
        return self
