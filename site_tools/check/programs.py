"""Write a block as a whole small program, for a file, a prompt or a notebook cell."""

import ast
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

_QUIET = "with redirect_stdout(StringIO()):\n"
_QUIET_IMPORTS = {"from contextlib import": {"redirect_stdout"}, "from io import": {"StringIO"}}


@dataclass
class Statement:
    """One top-level statement with the comments above it, and what running it showed."""

    source: str
    echoes: bool
    """Whether the page shows the value of a bare expression in it."""
    needs: set[tuple[int, str]] = field(default_factory=set)
    """The index of each earlier statement that it relies on, with the name or file concerned."""
    values: dict[int, bool] = field(default_factory=dict)
    """For each line with a bare value, whether `print` shows that value as a prompt does."""
    prints: bool = False


def split(source: str, prompts: bool) -> list[Statement]:
    """A block's statements. A prompt shows every value, and a cell only its last."""
    lines, done = source.splitlines(keepends=True), 0
    nodes, found = ast.parse(source).body, []
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if following and following.lineno == node.end_lineno:
            continue  # the line goes on after a semicolon
        end = node.end_lineno if following and node.end_lineno else len(lines)
        echoes = prompts or (not following and isinstance(node, ast.Expr))
        found.append(Statement("".join(lines[done:end]).rstrip(), echoes))
        done = end
    return found


def setup(statements: list[Statement], block: range) -> str:
    """The statements before the block that it needs, with their imports gathered at the top."""
    wanted: dict[int, set[str]] = defaultdict(set)
    for index in reversed(range(block.stop)):
        if index in block or index in wanted:
            for earlier, name in statements[index].needs:
                wanted[earlier].add(name)
    imports: dict[str, set[str]] = defaultdict(set)
    rest = []
    for index in sorted(wanted.keys() - set(block)):
        statement = statements[index]
        nodes = ast.parse(statement.source).body
        if len(nodes) == 1 and isinstance(nodes[0], ast.Import | ast.ImportFrom):
            for start, name in _imported(nodes[0], wanted[index]):
                imports[start].add(name)
        elif statement.prints:
            rest.append(_QUIET + textwrap.indent(_printing(statement).lstrip("\n"), "    "))
            imports |= {start: imports[start] | names for start, names in _QUIET_IMPORTS.items()}
        else:
            rest.append(_printing(statement).lstrip("\n"))
    lines = [f"import {name}" for name in sorted(imports.pop("import", []))]
    lines += [f"{start} {', '.join(sorted(names))}" for start, names in sorted(imports.items())]
    return _for_a_prompt(lines + rest)


def body(statements: list[Statement], block: range) -> str:
    """The block itself, with `print` wherever the page shows a value."""
    return _for_a_prompt([_printing(statements[index]) for index in block])


def _imported(node: ast.Import | ast.ImportFrom, names: set[str]) -> Iterator[tuple[str, str]]:
    start = "import" if isinstance(node, ast.Import) else f"from {node.module} import"
    for alias in node.names:
        if alias.name == "*":
            yield from ((start, name) for name in names)
        elif (alias.asname or alias.name.partition(".")[0]) in names:
            yield start, ast.unparse(alias)


def _printing(statement: Statement) -> str:
    lines = statement.source.encode().split(b"\n")  # columns count bytes
    bare = [node for node in ast.walk(ast.parse(statement.source)) if isinstance(node, ast.Expr)]
    for node in sorted(bare, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if node.lineno in statement.values:
            opening, closing = _wrapping(statement, node)
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            end, start = node.end_col_offset, node.col_offset
            lines[last] = lines[last][:end] + closing + lines[last][end:]
            lines[first] = lines[first][:start] + opening + lines[first][start:]
    return b"\n".join(lines).decode()


def _wrapping(statement: Statement, node: ast.Expr) -> tuple[bytes, bytes]:
    if not statement.echoes:
        return b"_ = ", b""  # or a prompt would show what the cell does not
    opening = b"print(" if statement.values[node.lineno] else b"print(repr("
    as_item = ast.parse(f"[{ast.get_source_segment(statement.source, node)}]", mode="eval").body
    is_open_tuple = ast.dump(as_item) != ast.dump(ast.List([node.value], ast.Load()))
    opening += b"(" * is_open_tuple
    return opening, b")" * opening.count(b"(")


def _for_a_prompt(sources: list[str]) -> str:
    """Python's prompt ends an indented suite at a blank line, and needs one to end it."""
    text = ""
    for source in sources:
        tree = ast.parse(source)
        if hasattr(tree.body[-1], "body") or isinstance(tree.body[-1], ast.Match):
            closed = "\n".join(line for line in source.splitlines() if line.strip())
            if ast.dump(ast.parse(closed)) == ast.dump(tree):  # no blank line was inside a string
                source = "\n" * source.startswith("\n") + closed
            source += "\n"
        text += (source.lstrip("\n") if text.endswith("\n\n") else source) + "\n"
    return text.strip("\n")
