"""Random sequences of all that befalls pages and datasets, against a model that is a dictionary.

`SEQUENCES=1000 pytest tests/dataset/test_model.py` runs more than CI does.
"""

import os
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest

from listcrawl.dataset.compact import copy_dataset
from listcrawl.query import query
from tests.dataset.inputs import capture, films
from tests.dataset.samples import collect, count_in_every_reader, killed_at, tags

FORMAT1 = Path(__file__).with_name("format1") / "collected"
SHOP = "http://shop.test/films"
STEPS = 4
BLANKS = (b"", b"<html><h1>Back soon</h1></html>")


class World:
    """Two folders that each have an index.html, a site that is archived on random days, and a dataset of them."""

    def __init__(self, top, seed):
        self.top, self.chance, self.dataset = top, random.Random(seed), top / "dataset"
        self.days = self.chance.sample(range(5, 29), 24)
        self.folders = {name: top / name / "site" for name in ("x", "y")}
        self.files = {}
        self.captures = {}
        """For each address, whether each capture is whole, its day and its tag."""
        self.waiting = []
        self.others = []
        if self.chance.random() < 0.4:
            shutil.copytree(FORMAT1, self.dataset)
            self.captures[SHOP], self.others = [(True, 4, "New")], ["Saved", "Wiki71"]
        for name, folder in self.folders.items():
            folder.mkdir(parents=True)
            self.write(name, f"{name}0")

    def expected(self):
        archived = (max(captures)[2] for captures in self.captures.values())
        return sorted(filter(None, [*self.files.values(), *archived, *self.others]))

    def write(self, name, tag):
        self.files[name] = tag
        (self.folders[name] / "index.html").write_bytes(films(tag) if tag else BLANKS[1] + name.encode())

    def archive(self, tag, body, cut=False):
        url, day = self.chance.choice([SHOP, "http://shop.test/other"]), self.days.pop()
        self.captures.setdefault(url, []).append((not cut, day, tag))
        self.waiting.append(self.top / f"{day}.warc")
        self.waiting[-1].write_bytes(capture(url, body, day, cut))

    def change(self):
        """With three states to choose from, many a change is a revert."""
        name = self.chance.choice("xy")
        self.write(name, f"{name}{self.chance.randrange(3)}")

    def capture(self):
        for tag in self.chance.choices(["New", "Old", "Other"], k=self.chance.randint(1, 3)):
            self.archive(tag, films(tag))

    def cut(self):
        tag = f"Cut{len(self.days)}"
        self.archive(tag, films(tag, rows=4)[:-25], cut=True)

    def empty(self):
        if self.chance.random() < 0.5:
            self.write(self.chance.choice("xy"), None)
        else:
            self.archive(None, self.chance.choice(BLANKS))

    def move(self):
        """A file that has both moved and changed since it was last collected is a new page."""
        self.collect()
        name = self.chance.choice("xy")
        self.folders[name] = self.folders[name].rename(self.top / f"moved {self.chance.random()}")
        self.kill()
        self.collect()

    def kill(self):
        with killed_at(self.chance.randrange(14)):
            collect(self.dataset, *self.folders.values(), *self.waiting, part_bytes=self.chance.choice([0, 10**6]))

    def compact(self):
        if any(self.dataset.glob("pages/*")):
            copy, latest = self.top / f"copy {self.chance.random()}", self.chance.random() < 0.3
            with killed_at(self.chance.randrange(16)) as kill:
                copy_dataset(self.dataset, copy, latest=latest, part_bytes=0 if latest else 10**6)
            if kill.has_come:
                copy_dataset(self.dataset, copy, latest=latest)
            self.dataset = copy

    def collect(self):
        run = collect(self.dataset, *self.folders.values(), *self.waiting)
        self.waiting = []
        assert (run.log.outcome, run.log.warnings) == ("finished", [])
        assert tags(self.dataset) == self.expected()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 10))))
def test_plain_readers_query_and_the_model_agree(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(os, "fsync", int)
    world = World(tmp_path, seed)
    for step in world.chance.choices(["change", "change", "capture", "cut", "empty", "move", "compact"], k=STEPS):
        getattr(world, step)()
        world.chance.choice([world.collect, world.collect, world.kill])()
    world.collect()

    ours = query(world.dataset, "select table_id, rows[1][2] as title from tables", sql=True).to_pydict()
    assert sorted(title.split()[0] for title in ours["title"]) == world.expected()
    assert sorted(set(ours["table_id"])) == sorted(pd.read_parquet(world.dataset / "tables")["table_id"])
    assert seed % 5 or count_in_every_reader(world.dataset) == len(world.expected())
    shutil.rmtree(tmp_path)
