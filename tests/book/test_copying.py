"""The copy button in Chromium, before and after an edit."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.xdist_group("search")


def copied(block):
    block.locator("[data-md-type=copy]").click()
    return block.page.evaluate("navigator.clipboard.readText()")


def printed(program):
    """What the program prints as a file, having printed the same at a prompt."""
    outputs = {
        subprocess.run([sys.executable, way], input=f"{program}\n\n", capture_output=True, encoding="utf-8").stdout
        for way in ("-", "-qi")
    }  # fmt: skip
    assert len(outputs) == 1, program
    return outputs.pop()


def edit(block, code):
    if not block.locator("textarea").is_visible():
        block.locator(".edit").click()
    block.locator("textarea").fill(code)


def test_copy_gives_a_whole_program_and_follows_edits(visit):
    page = visit("iou/")
    first, block = page.locator(".runnable").first, page.locator(".runnable", has_text="def grown")
    published = copied(block)
    assert published.startswith("# From earlier") and "whole_image" not in published
    assert printed(published) == "0.5\n"

    edit(block, block.get_attribute("data-code").replace("+ 1", "+ 0"))
    assert "whole_image" not in copied(block) and printed(copied(block)) == f"{1 / 3}\n"

    edit(
        block,
        "def f(x):\n    y = x\n\n    return y  # a: b\nf(whole_image), 'a=#'  # c\ntruth.sort()\nprint(1)",
    )
    assert printed(copied(block)) == "([0, 0, 100, 100], 'a=#')\n1\n"

    block.locator(".reset").click()
    assert copied(block) == published
    edit(first, first.get_attribute("data-code") + "\ndetection = truth")
    assert printed(copied(block)) == "1.0\n"


def test_a_lab_cell_is_copied_with_what_it_needs(visit):
    cell = visit("zh/labs/matching/").locator(".cell").nth(1)
    assert printed(copied(cell)) == cell.locator(".output").text_content()
