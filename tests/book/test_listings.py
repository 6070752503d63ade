"""Where a chapter lists code of the package, it is that code, without its type annotations."""

import ast
import inspect

from course_code.lessons import plain_ap
from tests.book.contents import source


class Untyped(ast.NodeTransformer):
    def visit_FunctionDef(self, node):
        node.returns = None
        for argument in node.args.args:
            argument.annotation = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        return ast.Assign([node.target], node.value, lineno=node.lineno)


def functions(code):
    body = Untyped().visit(ast.parse(code)).body
    return {node.name: ast.unparse(node) for node in body if isinstance(node, ast.FunctionDef)}


def test_the_chapter_on_ap_lists_the_plain_evaluator():
    blocks = [piece.source for piece in source("average-precision").pieces if piece.kind == "block"]
    listed, real = functions("\n".join(blocks)), functions(inspect.getsource(plain_ap))
    assert len(real) == 3 and {name: listed.get(name) for name in real} == real
