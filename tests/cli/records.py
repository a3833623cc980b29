"""ZKsync's keys and proofs as JSON, whose field elements are lists of four words."""

from bn254 import Q, R


def limbs(value):
    return [value >> 64 * i & 2**64 - 1 for i in range(4)]


def number(word):
    return sum(limb << 64 * i for i, limb in enumerate(word))


def is_word(node):
    return isinstance(node, list) and len(node) == 4 and all(type(x) is int for x in node)


def negated(coordinate):
    if isinstance(coordinate, dict):
        return {name: negated(part) for name, part in coordinate.items()}
    return limbs(-number(coordinate) % Q)


def variants(node):
    """Each way to change one value into another that is well formed, or one list's length."""
    if is_word(node):
        yield limbs((number(node) + 1) % R)
    elif isinstance(node, int):
        yield node + 1
    elif isinstance(node, dict) and "infinity" in node:
        yield node | {"y": negated(node["y"])}
    elif isinstance(node, dict):
        for name, child in node.items():
            yield from (node | {name: changed} for changed in variants(child))
            if child is not None:
                yield node | {name: None}
    elif node:
        yield from (node[:-1], node + node[-1:])
        for i, child in enumerate(node):
            yield from ([*node[:i], changed, *node[i + 1 :]] for changed in variants(child))
