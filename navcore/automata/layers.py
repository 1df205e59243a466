"""Choosing the busiest part of a large graph, in columns from left to right."""

import heapq
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def grow(
    root: Node,
    onward: Callable[[Node], Iterable[tuple[Node, int]]],
    size: int,
    columns: int,
    rows: int,
) -> dict[Node, int]:
    """Follow the heaviest edge out of what is shown, until `size` nodes are. Returns their columns.

    Each node stands one column after the node that led to it, and the nodes come in an order in
    which those edges never cross.
    """
    positions: dict[Node, tuple[int, ...]] = {}
    filled = [0] * columns
    frontier: list[tuple[int, int, Node, tuple[int, ...]]] = [(0, 0, root, ())]
    offered = 0
    while frontier and len(positions) < size:
        _, _, node, above = heapq.heappop(frontier)
        if node in positions or len(above) == columns or filled[len(above)] == rows:
            continue
        filled[len(above)] += 1
        # The busiest child goes in the middle, and the others alternately above and below it.
        positions[node] = (*above, len(positions) * (-1) ** filled[len(above)])
        for target, count in onward(node):
            offered += 1
            heapq.heappush(frontier, (-count, offered, target, positions[node]))
    return {node: len(positions[node]) - 1 for node in sorted(positions, key=positions.__getitem__)}
