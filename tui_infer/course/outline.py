"""Reading a lesson's Markdown: a header between `---` lines, then a page for each `## ` heading."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from tui_infer.course.faults import LessonError
from tui_infer.course.lesson import Guess, Kind, Lesson, Page, Term
from tui_infer.errors import quoted, unknown

_HEADER = ("title", "summary", "part", "number", "minutes", "needs", "calculators")
_DIRECTIVES = ("exercise", "experiment", "figure", "guess", "term", "fold", "end")
_ID = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_WORD = re.compile(r"\w+")
_OPTION = re.compile(r"- \[([ x])\] (.+)")
_AFTER_OURS = "99"


def read_lesson(path: Path) -> Lesson:
    try:
        rows = path.read_bytes().decode("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise LessonError(path, 1, f"cannot be read as UTF-8 text: {error}") from None
    if not _ID.fullmatch(path.stem):
        raise LessonError(path, 1, "the file's name is the lesson's id: use small letters, digits and hyphens.")
    header, start = _header(path, rows)
    return Lesson(
        id=path.stem,
        path=path,
        title=header["title"],
        summary=header.get("summary", ""),
        part=header.get("part", "More lessons"),
        number=tuple(map(int, header.get("number", _AFTER_OURS).split("."))),
        stated_minutes=int(header["minutes"]) if "minutes" in header else None,
        needs=header.get("needs", "").replace(",", " ").split(),
        calculators=header.get("calculators", "").replace(",", " ").split(),
        pages=_pages(path, rows, start),
    )


def _header(path: Path, rows: list[str]) -> tuple[dict[str, str], int]:
    if rows[:1] != ["---"] or "---" not in rows[1:]:
        raise LessonError(path, 1, "begin with a header between two '---' lines.")
    end = rows.index("---", 1)
    header = {}
    for line, row in enumerate(rows[1:end], 2):
        key, _, value = (part.strip() for part in row.partition(":"))
        if key and key not in _HEADER:
            raise LessonError(path, line, unknown("header entry", key, _HEADER).message)
        form = {"minutes": r"[0-9]{1,4}", "number": r"[0-9]{1,4}(\.[0-9]{1,4})?"}.get(key)
        if form and not re.fullmatch(form, value):
            raise LessonError(path, line, f"{key} must be a number, not {quoted(value)}.")
        header[key] = value
    if not header.get("title"):
        raise LessonError(path, 1, "the header needs 'title:'.")
    return header, end + 1


def _pages(path: Path, rows: list[str], start: int) -> list[Page]:
    drafts: list[_Draft] = []
    for line, row in enumerate(rows[start:], start + 1):
        if row.startswith("## "):
            drafts.append(_Draft(path, line, row[3:].strip()))
        elif drafts:
            drafts[-1].add(line, row)
        elif row.strip():
            raise LessonError(path, line, "begin the first page with a '## ' heading.")
    if not drafts:
        raise LessonError(path, start, "there are no pages: begin each with a '## ' heading.")
    pages = [draft.page() for draft in drafts]
    ids, activities = set(), set()
    for page in pages:
        if page.id in ids or (page.activity and page.activity in activities):
            raise LessonError(path, page.line, "an earlier page has the same title or the same activity.")
        ids.add(page.id)
        activities.add(page.activity)
    return pages


@dataclass
class _Draft:
    """A page as far as it has been read."""

    path: Path
    line: int
    title: str
    kind: Kind = "prose"
    activity: str = ""
    text: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    question: str = ""
    options: list[tuple[str, bool]] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    fold_line: int = 0  # where the fold that is being read began

    def add(self, line: int, row: str) -> None:
        if row.startswith("@"):
            word, _, rest = row[1:].partition(" ")
            self._obey(line, word, rest.strip())
        elif self.activity:
            self.after.append(row)
        elif not self.question:
            self.text.append(row)
        elif option := _OPTION.fullmatch(row):
            self.options.append((option[2], option[1] == "x"))
        elif row.strip() and self.options:
            raise LessonError(self.path, line, "after a guess's options comes '@experiment'.")
        else:
            self.question = f"{self.question} {row.strip()}".strip()

    def _obey(self, line: int, word: str, rest: str) -> None:
        if word not in _DIRECTIVES:
            raise LessonError(self.path, line, unknown("directive", word, _DIRECTIVES).message)
        if self.fold_line and word not in ("end", "term"):
            raise LessonError(self.path, line, f"a fold holds only prose: close it with '@end' before '@{word}'.")
        if word in ("fold", "end"):
            self._fold(line, word, rest)
        elif word == "guess":
            self.question = rest
        elif word == "term":
            name, _, meaning = rest.partition(": ")
            if not meaning:
                raise LessonError(self.path, line, "write '@term name: meaning'.")
            self.terms.append(Term(name, meaning))
        elif self.activity:
            raise LessonError(self.path, line, "a page has one activity at most: begin another with '## '.")
        elif not _ID.fullmatch(rest):
            raise LessonError(self.path, line, f"'@{word}' needs an id of small letters, digits and hyphens.")
        else:
            self.kind, self.activity = cast(Kind, word), rest

    def _fold(self, line: int, word: str, title: str) -> None:
        """A fold stays in the page's Markdown, where it stands."""
        rows = self.after if self.activity else self.text
        if self.question and not self.activity:
            raise LessonError(self.path, line, "a fold goes before '@guess', or after '@experiment'.")
        if (word == "fold") != bool(title) or (word == "end") != bool(self.fold_line):
            raise LessonError(self.path, line, "write '@fold Its title', then its prose, then '@end' alone.")
        if word == "end" and next(row for row in reversed(rows) if row.strip()).startswith("@fold"):
            raise LessonError(self.path, line, "this fold is empty.")
        self.fold_line = line if word == "fold" else 0
        rows += ["", f"@{word} {title}".strip(), ""]

    def page(self) -> Page:
        if self.fold_line:
            raise LessonError(self.path, self.fold_line, "close this fold with '@end' before its page ends.")
        slug = "-".join(_WORD.findall(self.title.casefold()))
        text, after = "\n".join(self.text).strip("\n"), "\n".join(self.after).strip("\n")
        return Page(slug, self.title, self.line, text, self.kind, self.activity, after, self._guess(), self.terms)

    def _guess(self) -> Guess | None:
        if not self.question:
            return None
        right = [index for index, (_, ticked) in enumerate(self.options) if ticked]
        if self.kind != "experiment" or not 2 <= len(self.options) <= 9 or len(right) != 1:
            problem = "a guess needs '- [ ]' options, exactly one of them '- [x]', and then '@experiment'."
            raise LessonError(self.path, self.line, problem)
        return Guess(self.question, [text for text, _ in self.options], right[0])
