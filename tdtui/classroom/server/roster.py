"""Everyone who has joined a class, present or not: their names, seat keys, visits and answers."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from unicodedata import category

from tdtui.classroom import limits
from tdtui.classroom.polls import Question
from tdtui.classroom.server.auth import new_seat_key
from tdtui.classroom.store import ClassFolder
from tdtui.errors import BadInput, is_printable, printable
from tdtui.worlds.names import likeness, tidy_name

PLACEHOLDER = "name"  # as the join command shows it
NOT_LISTED = "That name is not on the class list."


@dataclass
class Visit:
    by: str  # "ssh" or "web"
    joined: float
    left: float  # while it lasts, the last time that the class was saved


@dataclass
class Answer:
    text: str
    time: float
    right: bool | None = None


@dataclass(eq=False)
class Student:
    number: int  # 0 for a guest, who can watch but has no place in the roster
    name: str
    key: str = field(default_factory=new_seat_key)
    anonymous: bool = False  # the name was made up for them
    released: bool = False  # the next to give this name gets the seat, without its key
    on_own: bool = False
    visits: list[Visit] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)  # by the question's id
    seen: list[str] = field(default_factory=list)  # the topics of lessons' questions that they have passed on their own
    seen_steps: list[str] = field(default_factory=list)  # those of the latest steps that they have paused at
    pages: int = 0  # reached in the lesson that was set
    runs: list[str] = field(default_factory=list)  # the ids of their own runs, oldest first

    @property
    def is_guest(self) -> bool:
        return not self.number

    @property
    def needs_key(self) -> bool:
        """Otherwise the next to give this name gets the seat. A name on the class list has none until it is used."""
        return bool(self.visits) and not self.released

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Student:
        visits = [Visit(**visit) for visit in fields["visits"]]
        answers = {question: Answer(**answer) for question, answer in fields["answers"].items()}
        return replace(cls(**fields), visits=visits, answers=answers)

    def begin_visit(self, by: str) -> Visit:
        if len(self.visits) < limits.MOST_VISITS:
            self.visits.append(Visit(by, time.time(), time.time()))
        return self.visits[-1]

    def may_answer(self, question: Question) -> bool:
        return not self.is_guest and question.topic not in self.seen + self.seen_steps

    def answer(self, question: Question, text: str) -> None:
        if question.id in self.answers or len(self.answers) < limits.MOST_ANSWERS:
            self.answers[question.id] = Answer(text, time.time(), question.is_right(text))


def clean_name(typed: str) -> str:
    """A name as plain text, or nothing if none was given."""
    # Keyboards for Hebrew and Arabic add direction marks, which could reorder the text around a name.
    unmarked = "".join(char for char in typed if category(char) != "Cf" or is_printable(char))
    name = printable(tidy_name(unmarked))[: limits.LONGEST_NAME].strip()
    return "" if identity(name) in ("", PLACEHOLDER) else name


def identity(name: str) -> str:
    """What two spellings of one name share: capitals, spaces and invisible characters make no difference."""
    return "".join(char for char in likeness(name) if not char.isspace() and category(char) != "Cf")


class Roster:
    def __init__(self, students: list[Student], class_list: Sequence[str] = ()) -> None:
        self.students, self.has_list = students, bool(class_list)
        self._last_number = max((student.number for student in students), default=0)
        self._by_identity = {identity(student.name): student for student in students}
        for name in class_list:
            if not self.named(name):
                student = Student(0, name)
                self._add(student)
                self._by_identity[identity(name)] = student

    @classmethod
    def read(cls, folder: ClassFolder) -> Roster:
        try:
            students = [Student.from_json(student) for student in folder.read_roster()["students"]]
        except (LookupError, TypeError) as error:
            raise folder.damaged(error) from None
        return cls(students, folder.read_plan().names)

    def named(self, name: str) -> Student | None:
        return self._by_identity.get(identity(name))

    def numbered(self, number: int) -> Student | None:
        return next((student for student in self.students if student.number == number), None)

    def enrol(self, student: Student, name: str) -> None:
        """Give a guest a place, or an anonymous student a name. The name must be free; with none, one is made up."""
        if self.has_list:
            raise BadInput(NOT_LISTED)
        if student.is_guest:
            if len(self.students) >= limits.MOST_STUDENTS:
                raise BadInput(f"This class has {limits.MOST_STUDENTS:,} names already, and can take no more.")
            self._add(student)
        else:
            del self._by_identity[identity(student.name)]
        student.name, student.anonymous = name or self._free_name(student.number), not name
        self._by_identity[identity(student.name)] = student

    def _add(self, student: Student) -> None:
        self._last_number += 1
        student.number = self._last_number
        self.students.append(student)

    def remove(self, student: Student) -> None:
        self.students.remove(student)
        del self._by_identity[identity(student.name)]

    def _free_name(self, number: int) -> str:
        while self.named(f"student {number}"):
            number += 1
        return f"student {number}"
