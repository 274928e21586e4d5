"""Finding the lessons, ours and a teacher's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tui_infer.course.faults import LessonError
from tui_infer.course.lesson import Lesson, Page, Term
from tui_infer.course.outline import read_lesson
from tui_infer.errors import unknown


@dataclass(frozen=True)
class Course:
    by_id: Mapping[str, Lesson]  # in the order taught
    faults: Sequence[str] = ()  # why each lesson that is missing could not be loaded
    folders: Sequence[Path] = ()  # where they were looked for

    def __iter__(self) -> Iterator[Lesson]:
        return iter(self.by_id.values())

    def lesson(self, name: str) -> Lesson:
        if name not in self.by_id:
            raise unknown("lesson", name, self.by_id)
        return self.by_id[name]

    def glossary(self) -> list[tuple[Term, Lesson, Page]]:
        entries = [(term, lesson, page) for lesson in self for page in lesson.pages for term in page.terms]
        return sorted(entries, key=lambda entry: entry[0].name.casefold())


def our_lessons() -> Path:
    spec = find_spec("tui_infer.lessons")
    assert spec and spec.origin, "the lessons are installed as part of the package"
    return Path(spec.origin).parent


def load_course(folders: Iterable[Path] = ()) -> Course:
    """Our lessons with those of `folders`. Only the Markdown is read; a module is imported when it is first needed."""
    lessons: dict[str, Lesson] = {}
    faults = []
    folders = [folder.resolve() for folder in (our_lessons(), *folders)]
    paths = (path for folder in folders for path in sorted(folder.rglob("*.md")))
    paths = (path.resolve() if path.is_symlink() else path for path in paths)
    for path in dict.fromkeys(path for path in paths if path.name != "README.md"):
        try:
            if path.stem in lessons:
                raise LessonError(path, 1, f"the id '{path.stem}' is taken by {lessons[path.stem].path}.")
            lessons[path.stem] = read_lesson(path)
        except LessonError as error:
            faults.append(str(error))
    return Course({each.id: each for each in sorted(lessons.values(), key=lambda each: each.number)}, faults, folders)
