"""A diagram in words, complete enough to solve the problem from."""

from .contents import Card, Cell, Column, Link


def describe(columns: tuple[Column, ...], title: str = "") -> tuple[str, ...]:
    """A sentence for the inputs, then one for each other node."""
    lead = f"{title}. " if title else ""
    inputs = "; ".join(" is ".join([card.node.label, *map(_value, card.cells)]) for card in columns[0].cards)
    lines = [f"{lead}{columns[0].heading}: {inputs}."]
    for column in columns[1:]:
        kind = "output" if column is columns[-1] else column.heading.lower()
        kind += f", {column.activation or 'no activation'}"
        lines += [f"{lead}{card.node.label} ({kind}). {_node(card, column)}".strip() for card in column.cards]
    return tuple(lines)


def describe_shape(columns: tuple[Column, ...]) -> tuple[str, ...]:
    """A network that is pictured without numbers."""
    layers = (
        f"{column.heading}{f' ({column.activation})' if column.activation else ''}: "
        f"{', '.join(card.node.label for card in column.cards)}."
        for column in columns
    )
    return (*layers, "Every node has a line to every node in the next column.")


def _node(card: Card, column: Column) -> str:
    links = [link for link in column.links if link.target == card.node]
    sentences = [f"Takes {', '.join(map(_link, links))}" if links else "Every weight into it is 0"]
    sentences += [f"{cell.caption[0].upper()}{cell.caption[1:]}: {_value(cell)}" for cell in card.cells]
    sentences += [f"Error sent back to {link.source.label}: {_value(link.share)}" for link in links if link.share]
    return ". ".join(sentences) + "."


def _link(link: Link) -> str:
    return f"{link.source.label} with weight {_value(link.weight)}" if link.weight else link.source.label


def _value(cell: Cell) -> str:
    return f"your answer to {cell.tag}" if cell.question else cell.text
