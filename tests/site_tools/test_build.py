"""The real commands, on a small book."""

import shutil
import socket
import urllib.request
import zipfile

import pytest

from site_tools.publish import runtime

pytestmark = pytest.mark.xdist_group("small book")


def test_a_build_publishes_both_editions(first_build):
    site = first_build.site()
    assert "交集".encode() in site["zh/two.svg"] and b"intersection" in site["two.svg"]
    for lab in ("labs/lab/index.html", "zh/labs/lab/index.html"):
        assert b"&lt;b&gt;trained&lt;/b&gt;\n</pre>" in site[lab]
    assert b"<!--=" not in site["index.html"]


def test_without_npm_one_line_says_so_and_there_is_no_run_button(first_build):
    assert first_build.output.count("npm") == 1
    site = first_build.site()
    assert b"runnable" not in site["index.html"] and b'data-no-run="build"' in site["index.html"]
    assert b'data-no-run="lab"' in site["labs/lab/index.html"]


def test_the_wheel_holds_the_package_alone(first_build):
    (wheel,) = (first_build.root / "site" / "downloads").iterdir()
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"course_code"}


@pytest.mark.parametrize("address", ["", "https://example.org/book/"])
def test_the_wheel_knows_the_sites_address_if_there_is_one(address, tmp_path, monkeypatch):
    monkeypatch.setenv("SITE_URL", address.rstrip("/"))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1577836800")  # or build_wheel sets it for later tests
    note = zipfile.Path(runtime.build_wheel(tmp_path), "course_code/reporting/site.txt")
    assert (note.read_text() if note.exists() else "") == address


def test_two_builds_give_the_same_bytes(built, first_build):
    shutil.rmtree(built.root / ".cache")
    assert built.run("mkdocs", "build")[0] == 0
    assert built.site() == first_build.site()


@pytest.mark.parametrize(
    ("pattern", "old", "new", "says"),
    [
        ("docs/*/index.md", "1/3", "1/2", "docs/zh/index.md:8: the page says 1/2, the code gives 0.33"),
        ("course_code/boxes.py", "_area(b) - shared", "_area(b)", "docs/en/index.md:8: the page says 1/3, the code gives 0.25"),
        ("docs/*/labs/lab.md", "== 2", "== 3", "docs/en/labs/lab.md:5: "),
        ("course_code/lessons/scale.py", '"size") / ', '"size") * ', "docs/zh/labs/lab.md:5: "),
        ("docs/zh/labs/lab.md", "16, 8", "8, 4", "docs/zh/labs/lab.md:3: the page has"),
        ("README.md", "small book", "book of 2 pages", "README.md:1: "),
        ("docs/quoted.toml", "year = 2020", "year = 2021", "docs/en/index.md:8: the page says 2020"),
        ("course_code/messages/figures/overlap.toml", "并集 {area:g}", "并集 6", "course_code/messages/figures/overlap.toml:2: "),
        ("docs/en/index.md", "IoU is", "[IoU](absent.md) is", "absent.md"),
        ("docs/zh/index.md", "IoU is", "[IoU](labs/lab.md#absent) is", "#absent"),
    ],
)  # fmt: skip
def test_a_fault_after_a_good_build_stops_it_and_leaves_the_site(built, pattern, old, new, says):
    before = built.site()
    built.edit(pattern, old, new)
    status, output = built.run("mkdocs", "build")
    assert status and says in output
    assert built.site() == before and not list(built.root.glob(".site-*"))


def test_a_link_from_an_unchanged_page_is_checked_again(built):
    built.edit("docs/*/index.md", "IoU is", "[IoU](labs/lab.md#lab) is")
    assert built.run("mkdocs", "build")[0] == 0
    built.edit("docs/*/labs/lab.md", "# Lab", "# Other")
    status, output = built.run("mkdocs", "build")
    assert status and "#lab" in output


def test_two_builds_at_once_keep_hidden_files_and_drop_old_pages(built):
    hidden = {".git/HEAD": b"ref: refs/heads/pages", ".nojekyll": b""}
    before = built.site()
    for name, content in {**hidden, "gone/index.html": b"old"}.items():
        built.write(f"site/{name}", content.decode())
    with built.start("mkdocs", "build") as other:
        assert built.run("mkdocs", "build")[0] == 0
        other.communicate()
    assert other.returncode == 0 and built.site() == before | hidden


def test_the_chinese_edition_is_not_built_alone(built):
    before = built.site()
    status, output = built.run("mkdocs", "build", "-f", "mkdocs.zh.yml")
    assert status and "builds both editions" in output and "Traceback" not in output
    assert built.site() == before


def test_the_loser_of_a_race_for_the_browsers_python_uses_the_winners(tmp_path, monkeypatch):
    def fetch_as(name):
        def fetch(npm, versions, work):
            if name == "loser":
                monkeypatch.setattr(runtime, "_fetch", fetch_as("winner"))
                runtime.browser_python()
            (work / "package" / name).mkdir(parents=True)
            return work / "package"

        return fetch

    monkeypatch.setattr(runtime, "CACHE", tmp_path)
    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(runtime, "_fetch", fetch_as("loser"))
    assert [path.name for path in runtime.browser_python().iterdir()] == ["winner"]


def test_a_missing_or_uncheckable_page_fails(project):
    (project.root / "docs/zh/labs/lab.md").unlink()
    project.write("docs/en/extra.ipynb", "{}")
    status, output = project.run("site_tools", "check")
    assert status and "docs/zh/labs/lab.md is missing" in output
    assert "extra.ipynb:1: only .md pages" in output


def test_checking_nothing_is_no_pass(project):
    assert project.run("site_tools", "check", "docs/en/absent.md")[0]
    for language in ("en", "zh"):
        shutil.rmtree(project.root / "docs" / language)
    status, output = project.run("site_tools", "check")
    assert status and "no pages" in output


def test_a_page_that_kills_its_process_fails(project):
    project.write("docs/en/exit.md", "```python\nimport os\nos._exit(0)\n```\n")
    status, output = project.run("site_tools", "check", "docs/en/exit.md")
    assert status and "docs/en/exit.md:1: the check stopped" in output


def test_a_named_page_is_checked_without_parity(built):
    built.edit("docs/zh/index.md", "1/3<", "0.33<")
    assert built.run("site_tools", "check", "docs/zh/index.md")[0] == 0
    assert built.run("site_tools", "check")[0] == 1


def test_the_preview_sees_a_change_to_the_package(built):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with built.start("mkdocs", "serve", "--livereload", "--dev-addr", address) as server:
        try:
            assert any("Serving on" in line for line in server.stdout)
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert "交集".encode() in opener.open(f"http://{address}/zh/two.svg").read()
            built.edit("course_code/boxes.py", "_area(b) - shared", "_area(b)")
            verdicts = (line for line in server.stdout if "1/3" in line or " faults" in line)
            assert "the code gives 0.25" in next(verdicts)
        finally:
            server.terminate()
