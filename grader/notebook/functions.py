"""Tells a function that a student has worked on from the one that was handed out."""

import ast

from ...assignments.sheet import Sheet
from .splitting import parse


def starters(sheet: Sheet) -> set[str]:
    """The functions that the sheet's cells leave to be finished."""
    cells = (parse(cell.source) or [] for problem in sheet.problems for cell in problem.cells)
    return {ast.dump(each) for statements in cells for each in statements if isinstance(each, ast.FunctionDef)}


def is_untouched(function: ast.FunctionDef, handed_out: set[str]) -> bool:
    try:
        return all(map(_is_placeholder, function.body)) or ast.dump(function) in handed_out
    except RecursionError:
        return False


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Return(value=ast.Constant(value=value)) | ast.Assign(value=ast.Constant(value=value)):
            return value is ...
    return False
