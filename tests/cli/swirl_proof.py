"""Where each part of a SWIRL proof lies, in upstream's encoding."""

from swirl import in_order


def parts_of(fixture):
    """The name and size of each part of a proof, from the sizes that the key and heights give."""
    d, airs, traces = fixture.description, fixture.airs, fixture.traces()
    skip, k, queries = d["l_skip"], d["k_whir"], d["queries"]
    m, degree, rounds = skip + d["n_stack"], d["max_constraint_degree"] + 1, len(queries)
    ordered = [(airs[i], max(trace.height, 2**skip)) for i, trace in in_order(traces)]
    others = [([a["preprocessed"]] * bool(a["preprocessed"]) + a["cached"]) for a, _ in ordered]
    cells = [sum(air["common"] * height for air, height in ordered)]
    cells += [
        w * height for widths, (_, height) in zip(others, ordered, strict=True) for w in widths
    ]
    widths = [-(-count >> m) for count in cells]
    layers = sum(air["interactions"] * height for air, height in ordered).bit_length()
    n_max, depth = ordered[0][1].bit_length() - 1 - skip, m + d["log_blowup"] - k

    def counted(name, size):
        return (f"count of {name}", 4), (name, size)

    yield from [("version", 4), ("root", 32), *counted("presence", -(-len(airs) // 8))]
    for i in sorted(traces):
        yield from [("height", 4), *counted("cached roots", 32 * len(airs[i]["cached"]))]
    yield "count of AIRs", 4
    for i, air in enumerate(airs):
        yield from counted("public values", 4 * air["public_values"] * (i in traces))
    yield from [("LogUp nonce", 4), ("denominator", 16), *counted("claims", 64 * layers)]
    yield "GKR rounds", 24 * layers * (layers - 1)
    yield from [*counted("numerators", 16 * len(traces)), ("denominators", 16 * len(traces))]
    yield from counted("constraint skip", 16 * (degree * (2**skip - 1) + 1))
    yield from [*counted("degree", 4 * bool(n_max)), ("constraint rounds", 16 * degree * n_max)]
    for (air, _), later in zip(ordered, others, strict=True):
        yield "count of parts", 4
        for j, width in enumerate([air["common"], *later]):
            yield from counted(f"openings of part {j}", 16 * width << air["rotates"])
    yield from counted("stacking skip", 16 * (2 ** (skip + 1) - 1))
    yield from [*counted("stacking rounds", 32 * d["n_stack"]), ("count of commitments", 4)]
    for width in widths:
        yield from counted("stacked openings", 16 * width)
    yield from [("mu nonce", 4), *counted("WHIR rounds", 32 * k * rounds)]
    yield from [*counted("WHIR roots", 32 * (rounds - 1)), ("outside", 16 * (rounds - 1))]
    yield from [("fold nonces", 4 * k * rounds), ("query nonces", 4 * rounds)]
    yield from [("commitments", 4), ("queries", 4), ("depth", 4), ("widths", 4 * len(widths))]
    yield from ((f"rows {i}", 4 * queries[0] * width << k) for i, width in enumerate(widths))
    yield from ((f"paths {i}", 32 * queries[0] * depth) for i in range(len(widths)))
    for i in range(1, rounds):
        yield from counted(f"folded rows {i}", 16 * queries[i] << k)
    yield "folded depth", 4
    yield from ((f"folded paths {i}", 32 * queries[i] * (depth - i)) for i in range(1, rounds))
    yield from counted("final", 16 << (m - k * rounds))


def spans(fixture):
    """Each name's ranges of bytes."""
    found, start = {}, 0
    for name, size in parts_of(fixture):
        if size:
            found.setdefault(name, []).append(range(start, start + size))
        start += size
    assert start == len(fixture.proof)
    return found
