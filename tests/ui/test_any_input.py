"""Whatever is pressed, pasted or clicked, in any order, nothing fails."""

import random

import pytest
from textual import events

from support.screens import mouse, tutor

KEYS = [
    *"abc12nrkg/? ",
    *["enter", "tab", "down", "up", "pagedown", "ctrl+n", "escape"] * 3,
    *["shift+tab", "left", "right", "home", "end", "backspace", "pageup", "f2", "f3", "f4", "f5"],
    *(f"ctrl+{letter}" for letter in "fglprtuxy"),
]
PASTES = ["1\n2\n", "x\ty\n1\t2\n3\t5", "[b]θ\x1b[31m\t漢", ""]
STARTS = [("map", ""), ("lesson", "sums"), ("calculator", "two-by-two"), ("calculator", "fit")]


async def wander(learner, seed, steps):
    rng, said = random.Random(seed), []
    size = rng.choice([(80, 24), (160, 50)])
    async with tutor(learner, *STARTS[seed % len(STARTS)], size, ascii=seed % 3 == 0) as screen:
        screen.app.say = lambda message, *_: said.append(message)
        screen.app.action_quit = screen.app.action_suspend = lambda: None
        for _ in range(steps):
            if (draw := rng.random()) < 0.8:
                await screen.press(*rng.choices(KEYS, k=rng.randint(1, 3)))
            elif draw < 0.85:
                await screen.paste(rng.choice(PASTES))
            else:
                place = rng.randrange(size[0]), rng.randrange(size[1])
                await screen.send(mouse(events.MouseDown, *place), mouse(events.MouseUp, *place))
            assert screen.text.isascii() or not screen.app.ascii
    assert [message for message in said if "This failed" in message] == []


@pytest.mark.parametrize("seed", range(4))
async def test_wandering(learner, monkeypatch, seed):
    monkeypatch.chdir(learner.folder)
    await wander(learner, seed, 25)
