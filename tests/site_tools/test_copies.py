"""The program that Copy gives for a block: what it holds, and that it is run alone."""

import json
import random

import numpy as np
import pytest

from site_tools.check import training
from site_tools.check.book import check_pages
from site_tools.check.copies import Block, Program
from site_tools.check.page import Page
from site_tools.check.process import ask

pytestmark = pytest.mark.xdist_group("copies")

# For each case: the earlier statements, of which those after "+" are needed; a block; its output.
SLICES = {
    "unused": (["+a = 1", "b = 2", "print(a)", "a"], "a", "1"),
    "bound again": (["a = 1", "+a = 2", "+b = a", "a = 3"], "b", "2"),
    "bound before it is read": (["k = 5"], "for k in [1]:\n    print(k)", "1"),
    "local names": (["k = 5", "p = 6"], "[k for k in [(lambda p: p)(1)]]", "[1]"),
    "method": (["+a = []", "+a.append(1)", "n = a.count(1)"], "a", "[1]"),
    "alias": (["+a = []", "+b = a", "+b.append(1)"], "a", "[1]"),
    "alias with +=": (["+a = []", "+b = a", "+b += [1]"], "a", "[1]"),
    "view": (["+import numpy as np", "+a = np.zeros(2)", "+b = a[:1]", "+b[0] = 7", "c = a.sum()"], "a.tolist()", "[7.0, 0.0]"),
    "through a function": (["+a = []", "+def add(x):\n    x.append(1)\n", "+add(a)"], "a", "[1]"),
    "global": (["+n = 0", "+def bump():\n    global n\n    n += 1\n", "+bump()"], "n", "1"),
    "bound after the function": (["+def f():\n    return late\n", "+late = 4"], "f()", "4"),
    "used only by an uncalled function": (["+import math"], "def f():\n    return math.pi", ""),
    "generator": (["+g = (k for k in range(3))", "+first = next(g)", "a = []", "a.append(1)"], "next(g)", "1"),
    "random numbers": (["+import numpy as np", "+rng = np.random.default_rng(0)", "+a = rng.random()"], "round(rng.random(), 2)", "0.27"),
    "print options": (["+import numpy as np", "+np.set_printoptions(precision=1)"], "print(np.array([0.123]))", "[0.1]"),
    "instance": (["+class A:\n    pass\n", "+a = A()", "+a.x = 1", "b = a.x"], "a.x", "1"),
    "file": (["+from pathlib import Path", "n = Path('a').write_text('old')", "+n = Path('a').write_text('new')", "n = Path('b').write_text('other')"], "print(Path('a').read_text())", "new"),
    "file added to": (["+from pathlib import Path", "+n = Path('a').write_text('x')", "+with open('a', 'a') as f:\n    n = f.write('y')\n"], "print(Path('a').read_text())", "xy"),
    "folder": (["+from pathlib import Path", "+Path('d').mkdir()", "+n = Path('d/a').write_text('x')"], "[p.name for p in Path('d').iterdir()]", "['a']"),
}  # fmt: skip
OTHERS = {
    "imports": [Block("from math import e, pi, tau\nimport os, sys\nfrom string import *"), Block("pi > len(digits) + len(os.sep)", "False")],
    "quiet": [Block("for k in [1, 2]:\n    print(k)", "1\n2"), Block("k", "2")],
    "values": [Block("1, 'é'\n(1, 2)\n'a'  # text\nNone\nfor k in [3]:\n    k", "(1, 'é')\n(1, 2)\n'a'\n3")],
    "cell": [Block("a = [1, 2]\na.pop()\ndef f():\n    b = 1\n\n    return b\nf()", "1", prompts=False)],
}  # fmt: skip


def random_page(seed):
    """Statements that bind, alias and change three lists, and what the whole page makes of one."""
    rng, space = random.Random(seed), {}
    forms = ["{0} = [{2}]", "{0} = {1}", "{0} = {1} + [{2}]", "{0}.append({2})", "{0} += [{2}]"]
    code = ["a = []", "b = []", "c = []"]
    code += [rng.choice(forms).format(*rng.choices("abc", k=2), k) for k in range(14)]
    exec("\n".join(code), space)
    return [Block("\n".join(code)), Block("a", repr(space["a"]))]


@pytest.fixture(scope="module")
def programs():
    """Each case's last program. One process makes them all."""
    pages = OTHERS | {seed: random_page(seed) for seed in range(25)}
    for name, (earlier, block, output) in SLICES.items():
        pages[name] = [Block("\n".join(s.lstrip("+") for s in earlier)), Block(block, output)]
    answers = ask("alone", json.dumps([list(pages.values()), False]))
    return {name: Program(*answer[-1]) for name, answer in zip(pages, answers, strict=True)}


@pytest.mark.parametrize("name", SLICES)
def test_a_program_has_the_statements_that_it_needs_and_no_others(name, programs):
    needed = [statement[1:] for statement in SLICES[name][0] if statement[0] == "+"]
    assert (programs[name].setup, programs[name].problem) == ("\n".join(needed).strip(), "")


def test_random_changes_through_aliases_are_all_followed(programs):
    assert [programs[seed].problem for seed in range(25)] == [""] * 25


def test_imports_keep_only_the_names_in_use(programs):
    assert programs["imports"].setup == "import os\nfrom math import pi\nfrom string import digits"


def test_an_earlier_statement_prints_nothing(programs):
    assert "print(k)" in programs["quiet"].setup and not programs["quiet"].problem


def test_values_print_as_a_prompt_shows_them(programs):
    body = "print((1, 'é'))\nprint((1, 2))\nprint(repr('a'))  # text\nNone\nfor k in [3]:\n    print(k)"
    assert programs["values"] == Program("", body)


def test_a_cell_is_made_fit_for_a_prompt(programs):
    body = "a = [1, 2]\n_ = a.pop()\ndef f():\n    b = 1\n    return b\n\nprint(f())"
    assert programs["cell"] == Program("", body)


def test_a_block_that_fails_alone_is_a_fault_at_its_line():
    text = "```pycon\n>>> import math\n>>> math.kept = 5\n```\n\n```pycon\n>>> math.kept\n5\n```\n"
    (fault,) = check_pages([Page("docs/en/page.md", text)]).faults
    assert fault.line == 6 and "the page says 5, the block copied alone gives Attr" in fault.message


def test_a_model_is_trained_again_exactly_when_its_arguments_differ(monkeypatch):
    store, trained = {}, []

    def remember(inputs, work):
        if repr(inputs) not in store:
            store[repr(inputs)] = work()
        return store[repr(inputs)]

    def rule(source):
        space = {"__name__": "__main__"}
        exec(f"{source}\ndef rule(): return k", space)
        return space["rule"]

    monkeypatch.setattr(training, "remember", remember)
    train = training._stored(lambda data, rule, seed=0: trained.append(seed) or len(trained))
    assert train(np.zeros(3), rule("k = 1")) == train(np.zeros(3), rule("k = 1")) == 1
    assert train(np.ones(3), rule("k = 1")) == 2
    assert train(np.zeros(3), rule("k = 2")) == 3
    assert train(np.zeros(3), rule("k = 1"), seed=1) == 4
