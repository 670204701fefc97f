"""Which of a notebook's variables a statement could set, found without running it."""

import ast
import re
from collections.abc import Iterator

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_TABLES = {"globals", "locals", "vars"}
_BACK_DOORS = {"exec", "eval", "__main__", "__builtins__", "builtins", "__globals__", "f_globals", "modules"}


def names_bound(node: ast.AST) -> Iterator[str]:
    waiting = [node]
    while waiting:
        match node := waiting.pop():
            case ast.Name(ctx=ast.Store() | ast.Del()):
                yield node.id
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case object(name=str(name)):
                yield name
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


def names_used(node: ast.AST) -> set[str]:
    """The names that an expression needs from outside itself."""
    nodes = list(ast.walk(node))
    own = {*names_bound(node), *(each.arg for each in nodes if isinstance(each, ast.arg))}
    return {each.id for each in nodes if isinstance(each, ast.Name)} - own


def names_meant(source: str) -> frozenset[str]:
    """The names that a statement which is not Python was meant to set."""
    if function := re.match(r"def\s+(\w+)", source):
        return frozenset([function[1]])
    return frozenset(re.findall(r"^[ \t]*(\w+)[ \t]*[-+*/]?=(?!=)", source, re.MULTILINE))


def names_set_from_afar(node: ast.AST) -> set[str] | None:
    """The names that calling the statement's functions could set, or None if that could be any name."""
    names: set[str] = set()
    only_read: set[ast.AST] = set()
    # The walk meets a node before its children.
    for each in ast.walk(node):
        match each:
            case ast.Global():
                names.update(each.names)
            case (
                ast.Attribute(value=ast.Call(func=table), attr="get")
                | ast.Subscript(value=ast.Call(func=table), ctx=ast.Load())
                | ast.Compare(comparators=[ast.Call(func=table)])
            ):
                only_read.add(table)
            case ast.Name(id=name) if name in _TABLES and each not in only_read:
                return None
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name) if name in _BACK_DOORS:
                return None
    return names
