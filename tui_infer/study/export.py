"""Progress as a table to read, and as a file for a supervisor."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from tui_infer.course.drills import SKILLS
from tui_infer.course.loader import Course
from tui_infer.errors import UserError, quoted
from tui_infer.report.grid import grid_lines
from tui_infer.report.lines import Line, Paper, stacked
from tui_infer.report.saving.files import write_whole
from tui_infer.report.saving.sheets import sheet
from tui_infer.study.drills import DRILLS
from tui_infer.study.events import FORMAT, REWRITTEN, Event
from tui_infer.study.exams.papers import papers
from tui_infer.study.notebook import Notebook
from tui_infer.study.progress import Progress
from tui_infer.study.review import outlook

_PRIVATE = 0o600
_HEADINGS = ("time", "lesson", "item", "event", "seed", "text", "outcome")
_EXTRAS = ("question", "detail")  # which JSON has only where they are not empty
_BEGINNINGS = {".csv": "\ufeff" + ",".join(_HEADINGS), ".json": '{\n  "tui-infer progress"'}


def progress_lines(progress: Progress, course: Course, paper: Paper) -> list[Line]:
    rows: list[tuple[str, ...]] = [("lesson", "pages read", "solid", "shaky", "not tried")]
    for lesson in course:
        seen, pages, solid, shaky, exercises = progress.standing(lesson)
        if seen or solid or shaky:
            rows.append((lesson.id, f"{seen} of {pages}", str(solid), str(shaky), str(exercises - solid - shaky)))
    rows += [(id, f"{seen} of ?", str(solid), str(shaky), "?") for id, seen, solid, shaky in progress.elsewhere(course)]
    drilled = [progress.history(DRILLS, skill).strength for skill in SKILLS]
    if any(drilled):
        rows.append(("drills, by skill", "", *(str(drilled.count(each)) for each in ("solid", "shaky", ""))))
    exams = [line for each in papers(progress) for line in paper.say(f"{each.day}  {each.title}: {each.standing}")]
    exams = [*paper.say("Exams", "heading"), *exams] if exams else []
    if len(rows) == 1:
        return stacked(paper.say("No lesson is begun yet. To begin, run: tui-infer"), exams)
    finished = sum(progress.standing(lesson).finished for lesson in course)
    total = f"{finished} of {len(course.by_id)} lessons read to the end. {outlook(progress, course)}"
    return stacked(grid_lines(list(zip(*rows, strict=True)), paper), paper.say(total), exams)


def export(progress: Progress, course: Course, path: Path) -> None:
    """Write CSV or JSON, by the file's ending. The only file that is ever replaced is one's own earlier export."""
    ending = path.suffix.lower()
    if ending not in _BEGINNINGS:
        raise UserError(f"{quoted(path.name)} must end in .csv or .json.", "export")
    progress.store.flush()
    rows = [_row(event, progress.is_possible(event.time)) for event in _worth_showing(progress.store.read())]
    text = _csv(rows) if ending == ".csv" else _json(rows, progress, course)
    target = Path(os.path.realpath(path))
    progress.store.keep_clear_of(target)
    try:
        if any(map(_is_anothers, (path, target))):
            raise UserError(f"{quoted(path.name)} belongs to another user: choose another name.", "export")
        if os.path.lexists(target) and not _begins_with(target, _BEGINNINGS[ending]):
            raise UserError(f"{quoted(path.name)} exists and is not an earlier export: choose another name.", "export")
        write_whole(target, text.encode(), _PRIVATE)
    except OSError as error:
        raise UserError(f"{quoted(path.name)} cannot be written: {error.strerror}.", "export") from None


def _worth_showing(events: list[Event]) -> list[Event]:
    """Without settings, pages read again, drafts that were later changed or sent, and notes that were changed."""
    notebook = Notebook()
    for event in events:
        if event.kind == "note":
            notebook.take(event)
    kept: dict[object, Event] = {}
    for index, event in enumerate(events):
        latest = "draft" if event.kind == "attempt" else event.kind, event.lesson, event.item, event.seed
        kept.pop(latest, None)
        if event.kind == "page":
            kept.setdefault((event.lesson, event.item), event)
        elif event.kind == "note":
            if event in notebook.versions(event.lesson, event.item):
                kept[index] = event._replace(seed=0, detail={})
        elif event.kind not in ("setting", "numbers"):
            kept[latest if event.kind in REWRITTEN else index] = event
    return [event for event in kept.values() if event.kind not in ("draft", "note") or event.text.strip()]


def _row(event: Event, dated: bool) -> dict[str, object]:
    time = datetime.fromtimestamp(event.time, UTC).isoformat(timespec="seconds") if dated else None
    cells = (time, event.lesson, event.item, event.kind, event.seed or None, event.text, event.outcome)
    extras = {name: getattr(event, name) for name in _EXTRAS if getattr(event, name)}
    return dict(zip(_HEADINGS, cells, strict=True)) | extras


def _csv(rows: list[dict[str, object]]) -> str:
    def cells(row: dict[str, object]) -> list[object]:
        detail = json.dumps(row["detail"], ensure_ascii=False) if "detail" in row else ""
        return [*(row[name] for name in _HEADINGS), row.get("question", ""), detail]

    return sheet([_HEADINGS + _EXTRAS, *map(cells, rows)])


def _json(rows: list[dict[str, object]], progress: Progress, course: Course) -> str:
    lessons = {lesson.id: progress.standing(lesson)._asdict() for lesson in course}
    for id, seen, solid, shaky in progress.elsewhere(course):
        lessons[id] = {"seen": seen, "pages": None, "solid": solid, "shaky": shaky, "exercises": None}
    document = {"tui-infer progress": FORMAT, "lessons": lessons, "events": rows}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _is_anothers(path: Path) -> bool:
    """A link has an owner of its own."""
    return os.name == "posix" and os.path.lexists(path) and path.lstat().st_uid != os.geteuid()


def _begins_with(path: Path, beginning: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(beginning.encode())) in (beginning.encode(), b"")
