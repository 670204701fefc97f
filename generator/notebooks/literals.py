"""Making one code cell serve every student: each literal that differs among them is looked up instead."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, pairwise

_LITERALS = (ast.Constant, ast.UnaryOp, ast.List, ast.Tuple, ast.Dict)


@lru_cache(maxsize=64)
def cut_at_literals(source: str) -> tuple[str, ...]:
    """The source in pieces: code, a literal, code, a literal, and so on."""
    text = source.encode()
    starts = [0, 0, *accumulate(map(len, text.splitlines(keepends=True)))]  # of each line, counting from 1
    cuts = [0, len(text)]
    with suppress(SyntaxError):
        for node in _literals(ast.parse(source)):
            cuts += starts[node.lineno] + node.col_offset, starts[node.end_lineno or 0] + (node.end_col_offset or 0)
    return tuple(text[start:end].decode() for start, end in pairwise(sorted(cuts)))


def _literals(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, _LITERALS):
        with suppress(ValueError, TypeError):
            ast.literal_eval(node)
            yield node
            return
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _literals(child)


def one_for_all(sources: Sequence[str], address: str) -> str:
    """`address` is the first arguments of the notebook's `mine`, which gives the student's own piece of this cell."""
    versions = [cut_at_literals(source) for source in dict.fromkeys(sources)]
    if any(version[::2] != versions[0][::2] for version in versions):
        return f"exec(mine({address}))"
    return "".join(
        pieces[0] if len(set(pieces)) == 1 else f"mine({address}, {at})"
        for at, pieces in enumerate(zip(*versions, strict=True))
    )
