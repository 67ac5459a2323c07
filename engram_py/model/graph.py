"""Ordering a graph that may hold cycles, without recursion: a chain can be very long."""

from collections.abc import Iterator, Mapping, Sequence


def components(edges: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Strongly connected components (Tarjan), each after all those that it points to."""
    order: dict[str, int] = {}
    lowest: dict[str, int] = {}
    open_nodes: list[str] = []
    for start in edges:
        if start in order:
            continue
        walk = [(start, iter(edges[start]), len(open_nodes))]
        order[start] = lowest[start] = len(order)
        open_nodes.append(start)
        while walk:
            node, onward, depth = walk[-1]
            for other in onward:
                if other not in order:
                    walk.append((other, iter(edges[other]), len(open_nodes)))
                    order[other] = lowest[other] = len(order)
                    open_nodes.append(other)
                    break
                if other in lowest:
                    lowest[node] = min(lowest[node], order[other])
            else:
                walk.pop()
                if lowest[node] < order[node]:
                    parent = walk[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                component = open_nodes[depth:]
                del open_nodes[depth:]
                for member in component:
                    del lowest[member]
                yield component


def without_cycles(
    edges: Mapping[str, Sequence[str]],
) -> tuple[dict[str, list[str]], list[list[str]]]:
    """The edges that lie on no cycle, keyed with targets before their sources; and the cycles."""
    kept: dict[str, list[str]] = {}
    cycles = []
    for component in components(edges):
        members = set(component)
        if len(members) > 1:
            cycles.append(sorted(members))
        for node in sorted(members):
            kept[node] = [other for other in edges[node] if other not in members]
    return kept, cycles
