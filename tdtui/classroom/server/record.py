"""The class's record for a gradebook: attendance, answers and scores, as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from tdtui.classroom.polls import Question
from tdtui.classroom.server.roster import Student, identity
from tdtui.classroom.store import Plan
from tdtui.worlds.names import spreadsheet_safe

type Table = list[Sequence[object]]


def record_files(plan: Plan, students: Iterable[Student], questions: dict[str, Question]) -> dict[Path, str]:
    """Each file's text. Their names begin with the class's, so one folder can hold a whole term."""
    if not plan.record:
        return {}
    ordered = sorted(students, key=lambda student: identity(student.name))
    tables = {
        "attendance": attendance(ordered),
        "answers": answers(ordered, questions),
        "scores": scores(ordered, questions, plan),
    }
    return {Path(plan.record) / f"{plan.name}-{name}.csv": csv_text(table) for name, table in tables.items()}


def csv_text(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([spreadsheet_safe(str(cell)) for cell in row] for row in table)
    return text.getvalue()


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).isoformat(" ", "seconds")


def minutes(seconds: float) -> str:
    return f"{seconds / 60:.1f}"


def attendance(students: list[Student]) -> Table:
    table: Table = [("name", "joined", "left", "minutes", "by")]
    for student in students:
        for visit in student.visits:
            length = minutes(visit.left - visit.joined)
            table.append((student.name, local_time(visit.joined), local_time(visit.left), length, visit.by))
    return table


def answers(students: list[Student], questions: dict[str, Question]) -> Table:
    table: Table = [("name", "time", "number", "lesson", "question", "answer", "solution", "right")]
    numbers = {question: number for number, question in enumerate(questions, 1)}
    for student in students:
        for asked, answer in student.answers.items():
            question = questions[asked]
            accepted = [] if answer.right is None else question.accepted
            # A spreadsheet reads only the hyphen as a minus sign.
            given, solution = (text.replace("−", "-") for text in (answer.text, " or ".join(accepted)))
            right = "" if answer.right is None else int(answer.right)
            about = numbers[asked], question.lesson, question.wording
            table.append((student.name, local_time(answer.time), *about, given, solution, right))
    return table


def scores(students: list[Student], questions: dict[str, Question], plan: Plan) -> Table:
    """A score counts the polls that had a right answer; with no lecturer, the questions of the lesson that was set."""
    if plan.led:
        counted = {asked for asked, question in questions.items() if question.closed and question.accepted}
        out_of = len(counted)
    else:
        counted = {asked for asked, question in questions.items() if question.topic in plan.set_topics}
        out_of = len(plan.set_topics)
    progress_heads = ("pages_reached", "pages") if plan.set_pages else ()
    table: Table = [("name", "minutes", "answered", "score", "out_of", *progress_heads)]
    for student in students:
        present = minutes(sum(visit.left - visit.joined for visit in student.visits))
        score = sum(bool(answer.right) for asked, answer in student.answers.items() if asked in counted)
        progress = (student.pages, plan.set_pages) if plan.set_pages else ()
        table.append((student.name, present, len(student.answers), score, out_of, *progress))
    return table
