"""One small class, as each school system exports it and lays out its downloads."""

import csv
import io
import zipfile
from dataclasses import dataclass

from openpyxl import Workbook

from handprop.classroom.school.enrolment import merge_roster
from handprop.classroom.school.rosters import read_roster


@dataclass(frozen=True)
class System:
    export: str  # {0}, {1} and {2} are the grade cells of Imani, Zoë and Ravi
    ids: tuple[str, str, str]
    paths: tuple[str, str, str]  # of their files in a download
    out_of: float | None
    blank: str = ""
    encoding: str = "utf_8"

    def file(self, *cells):
        return self.export.format(*(cells or [self.blank] * 3)).encode(self.encoding)


NAMES = ["Imani Reyes", "Zoë Müller", "Ravi D'Souza"]
NUMBERS = ("004410", "004411", "004412")
EMAILS = ("ireyes@school.test", "zmuller@school.test", "rdsouza@school.test")
USERNAMES = ("ireyes", "zmuller", "rdsouza")
PLAIN_PATHS = tuple(f"{name} - day1.ipynb" for name in NAMES)
MOODLE_PATHS = (
    "Imani Reyes_61_assignsubmission_file/day1.ipynb",
    "Zoë Müller_62_assignsubmission_file_day1.ipynb",
    "Ravi D'Souza_63_assignsubmission_file/work.ipynb",
)
SYSTEMS = {
    "Canvas": System(
        "Student,ID,SIS User ID,SIS Login ID,Section,Day 1 (901),Day 10 (902),Current Score\r\n"
        ",,,,,Manual Posting,,\r\n"
        "    Points Possible,,,,,20.00,5.00,(read only)\r\n"
        '"Reyes, Imani",71,004410,ireyes,Block A,{0},4.00,80.00\r\n'
        '"Müller, Zoë",72,004411,zmuller,Block A,{1},EX,\r\n'
        '"D\'Souza, Ravi",73,004412,rdsouza,Block B,{2},,\r\n'
        '"Student, Test",79,,5e1f0a,Block A and Block B,,,\r\n',
        NUMBERS,
        ("reyesimani_71_5001_day1.ipynb", "mllerzo_LATE_72_5002_day1-1.ipynb", "dsouzaravi_73_5003_my_work.ipynb"),
        20,
    ),
    "Google Classroom": System(
        "Last Name,First Name,Email Address,Day 1\nDate,,,Mar 2\nPoints,,,100\n"
        "Reyes,Imani,ireyes@school.test,{0}\nMüller,Zoë,zmuller@school.test,{1}\nD'Souza,Ravi,rdsouza@school.test,{2}\n",
        EMAILS,
        (PLAIN_PATHS[0], "Copy of day1 (1).ipynb", "Ravi D'Souza - day1"),
        100,
    ),
    "Moodle": System(
        '"First name","Last name","ID number",Institution,Department,"Email address","Assignment: Day 1 (Real)",'
        '"Assignment: Day 1 (Percentage)","Course total (Real)","Last downloaded from this course"\n'
        "Imani,Reyes,004410,,,ireyes@school.test,{0},-,-,1800000000\n"
        "Zoë,Müller,004411,,,zmuller@school.test,{1},-,-,1800000000\n"
        "Ravi,D'Souza,004412,,,rdsouza@school.test,{2},-,-,1800000000\n",
        NUMBERS,
        MOODLE_PATHS,
        None,
        blank="-",
    ),
    "Moodle worksheet": System(
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
        '"Participant 61","Imani Reyes",ireyes@school.test,"Submitted for grading",{0},50.00,Yes,"Monday, 1 March",-,\n'
        '"Participant 62","Zoë Müller",zmuller@school.test,"Submitted for grading",{1},50.00,Yes,-,-,"Two\nlines"\n'
        '"Participant 63","Ravi D\'Souza",rdsouza@school.test,"No submission",{2},50.00,Yes,-,-,\n',
        EMAILS,
        MOODLE_PATHS,
        50,
        encoding="utf_8_sig",
    ),
    "PowerSchool": System(
        "Teacher Name:,Kim Vega,\nClass:,Intro AI,\nAssignment Name:,Day 1,\nDue Date:,2027-03-02,\n"
        "Points Possible:,40.0,\nExtra Points:,0.0,\nScore Type:,POINTS,\nStudent Num,Student Name,Score\n"
        "004410,Imani Reyes,{0}\n004411,Zoë Müller,{1}\n004412,Ravi D'Souza,{2}",
        NUMBERS,
        tuple(f"{number}.ipynb" for number in NUMBERS),
        40,
        encoding="cp1252",
    ),
    "Schoology": System(
        '"First Name","Last Name","Unique User ID",Overall,"Day 1 (Max Pts: 25, Grading Category: Labs)",Username\n'
        "Imani,Reyes,,,{0},ireyes\nZoë,Müller,,,{1},zmuller\nRavi,D'Souza,,,{2},rdsouza\n",
        USERNAMES,
        (
            "Reyes, Imani - s004410/Revision 1 - On time/day1.ipynb",
            "Müller, Zoë - s004411/Revision 2 - Late/day1.ipynb",
            "D'Souza, Ravi - s004412/Revision 1 - On time/day1.ipynb",
        ),
        25,
    ),
    "Teams": System(
        '"First Name","Last Name","Email Address","Day 2","Points","Feedback","Day 1","Points","Feedback"\n'
        '"Imani","Reyes","ireyes@school.test","","5","","{0}","30",""\n'
        '"Zoë","Müller","zmuller@school.test","4","5","Good","{1}","30",""\n'
        '"Ravi","D\'Souza","rdsouza@school.test","","5","","{2}","30",""\n',
        EMAILS,
        tuple(f"Submitted files/{name}/Day 1/Version 2/day1.ipynb" for name in NAMES),
        30,
    ),
    "Blackboard": System(
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t'
        '"Total [Total Pts: up to 15 Score] |10"\t"Day 1 [Total Pts: 15 Score] |11"\r\n'
        '"Reyes"\t"Imani"\t"ireyes"\t"004410"\t""\t"Yes"\t""\t"{0}"\r\n'
        '"Müller"\t"Zoë"\t"zmuller"\t"004411"\t""\t"Yes"\t""\t"{1}"\r\n'
        '"D\'Souza"\t"Ravi"\t"rdsouza"\t"004412"\t""\t"Yes"\t""\t"{2}"\r\n',
        NUMBERS,
        tuple(f"Day 1_{username}_attempt_2027-03-02-09-15-00_day1.ipynb" for username in USERNAMES),
        15,
        encoding="utf_16",
    ),
}
ONEROSTER = (
    "sourcedId,status,enabledUser,role,username,givenName,familyName,identifier,email,phone,password\n"
    "a1,,true,student,ireyes,Imani,Reyes,004410,ireyes@school.test,555-0100,hunter2\n"
    "a2,,true,student,zmuller,Zoë,Müller,004411,zmuller@school.test,,hunter2\n"
    "a3,,true,student,rdsouza,Ravi,D'Souza,004412,rdsouza@school.test,,hunter2\n"
    "a4,tobedeleted,true,student,gone,Gil,Gone,004413,,,hunter2\n"
    "t1,,true,teacher,kvega,Kim,Vega,T1,kvega@school.test,,hunter2\n"
)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def students_of(content):
    return merge_roster([], read_roster(as_bytes(content), "roster.csv")).added


def csv_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
