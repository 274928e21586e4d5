"""Ctrl+O and the data field, with and without `--files`."""

import os

import pytest

from support.terminal import TUTOR, RealTerminal
from tui_infer.study.events import Event
from tui_infer.study.store import Store

SAVE, CLEAR, BACK_TAB = "\x0f", "\x15", "\x1b[Z"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "class").mkdir()
    (tmp_path / "private.csv").write_text("gain\n7\n9\n")
    return tmp_path


def refuses(screen, name, reason):
    screen.send(CLEAR + name)
    screen.shows(name)
    screen.send(f"\r{SAVE}")
    screen.shows(reason)


@pytest.mark.parametrize("options", [[], ["--files", "."]], ids=["anywhere", "confined"])
def test_no_name_saves_over_the_store(home, options):
    store = Store(home / "tui-infer" / "progress.sqlite")
    store.add(Event(0, "tour", "first", "page"))
    before = store.path.read_bytes()
    os.symlink(store.path, "soft.txt")
    os.link(store.path, "hard.txt")
    with RealTerminal(TUTOR, *options, "calc", "normal-mean") as screen:
        screen.shows("0.7001 to 2.46")
        screen.send(SAVE)
        for name in ["~/tui-infer/progress.sqlite", "tui-infer/progress.sqlite-journal"]:
            refuses(screen, name, "must end in")
        for name in ["soft.txt", "hard.txt"]:
            refuses(screen, name, "where your progress is kept")
    assert (store.path.read_bytes(), os.listdir(store.path.parent)) == (before, ["progress.sqlite"])


def test_results_are_saved_only_in_the_folder(home):
    for name, target in {"soft.txt": "../private.csv", "dangling.txt": "../new.txt", "up": ".."}.items():
        (home / "class" / name).symlink_to(target)
    os.link("private.csv", "class/normal-mean.txt")
    os.chmod("private.csv", 0o600)
    with RealTerminal(TUTOR, "--files", "class", "calc", "normal-mean") as screen:
        screen.shows("0.7001 to 2.46")
        screen.send(SAVE)
        for name in ["~/private.csv", "../new.txt", "soft.txt", "dangling.txt", "up/new.txt"]:
            refuses(screen, name, "leads outside")
        screen.send(f"{CLEAR}normal-mean.txt\r{SAVE}")
        screen.shows("Saved to")
    saved = home / "class" / "normal-mean.txt"
    assert "0.7001 to 2.46" in saved.read_text("utf-8")
    assert saved.stat().st_mode & 0o777 == 0o600
    assert ((home / "private.csv").read_text(), (home / "new.txt").exists()) == ("gain\n7\n9\n", False)


def test_only_the_folders_files_are_offered_and_opened(home):
    (home / "class" / "ours.csv").write_text("gain\n1\n3\n")
    with RealTerminal(TUTOR, "--files", "class", "calc", "normal-mean") as screen:
        screen.shows("0.7001 to 2.46")
        screen.send(f"{BACK_TAB}~/priv")
        screen.shows("leads outside")
        assert b"ate.csv" not in screen.written
        screen.send(f"{CLEAR}ou\t\tgain")
        screen.shows("data ours.csv", "2 observations is 2")
