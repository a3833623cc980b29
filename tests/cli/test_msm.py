"""gpuprove msm and commit, against known multiples of the generator."""

import pytest

from bn254 import G1, Q, R, add, multiply
from formats import g1_bytes, patched, ptau, u256
from program import BAD_FILE, DRIVER_BYTES, USAGE
from vectors import (
    BN254,
    commitment,
    counting_points,
    point_line,
    raw_points,
    text,
    times_generator,
)

TEST_TAU = int.from_bytes(b"insecure", "big")


def msm(cli, points, scalars):
    cli.write("points.txt", text(map(point_line, points)))
    return cli.run("msm", "points.txt", cli.write("scalars.txt", text(scalars))).lines


def weighted_sum(logs, scalars):
    return point_line(times_generator(sum(a * b for a, b in zip(logs, scalars, strict=True))))


@pytest.mark.parametrize("count", [0, 1, 2, 7])
def test_a_sum_by_its_definition(cli, count):
    points = [times_generator(log) for log in BN254.random(count, "logs")]
    scalars, expected = BN254.random(count), None
    for point, scalar in zip(points, scalars, strict=True):
        expected = add(expected, multiply(point, scalar))
    assert msm(cli, points, scalars) == [point_line(expected)]

    cli.write("points.bin", raw_points(points))
    cli.run("msm", "points.bin", cli.write("scalars.bin", BN254.raw(scalars)), "-o", "sum.bin")
    assert cli.read("sum.bin") == raw_points([expected])


@pytest.mark.parametrize("logs", [[0], [5], [5, -5], [0, 3, 3, -3, 1]], ids=str)
@pytest.mark.parametrize("scalars", [[0], [R - 77], [0, 1, R - 1], BN254.random(300)], ids=len)
def test_infinite_repeated_and_opposite_points(cli, logs, scalars):
    points = [times_generator(log) for log in logs] * (300 // len(logs))
    logs, scalars = logs * (300 // len(logs)), scalars * (300 // len(scalars))
    assert msm(cli, points, scalars) == [weighted_sum(logs, scalars)]


def test_a_large_sum(cli):
    period, repeats = 1009, 131
    cli.write("points.bin", raw_points(counting_points(period)) * repeats)
    scalars = BN254.random(period * repeats)
    lines = cli.run("msm", "points.bin", cli.write("scalars.bin", BN254.raw(scalars))).lines
    assert lines == [weighted_sum([*range(1, period + 1)] * repeats, scalars)]


@pytest.mark.parametrize("count", [0, 5, 15])
def test_points_from_a_ceremony(cli, count):
    f = BN254.random(count)
    lines = cli.run("msm", cli.write("a.ptau", ptau(3)), cli.write("f.txt", text(f))).lines
    assert lines == [commitment(f)]


def test_points_from_a_setup(demo):
    f = BN254.random(9)
    demo.write("f.txt", text(f))
    for line in (["msm", "circuit.setup"], ["commit", "--srs", "circuit.setup"]):
        result = demo.run(*line, "f.txt")
        assert result.lines == [commitment(f, TEST_TAU)]
        assert "insecure test SRS" in result.stderr


def test_a_commitment_matches_the_one_in_snarkjs_key(tiny):
    tiny.write("qm.txt", text(tiny.polynomial("qm", "circuit.setup")))
    lines = tiny.run("commit", "--srs", "ceremony.ptau", "--values", "qm.txt").lines
    assert lines == [" ".join(tiny.read_json("key.json")["Qm"][:2])]


def test_commitments_to_more_polynomials_than_one_batch(cli):
    polys = [BN254.random(count) for count in (3, 15, 0, 1, 8, 2, 14, 4, 5, 6, 7)]
    names = [cli.write(f"{k}.bin", BN254.raw(f)) for k, f in enumerate(polys)]
    cli.run("commit", "--srs", cli.write("a.ptau", ptau(3)), *names, "-o", "out.txt")
    assert cli.read("out.txt") == text(map(commitment, polys))


@pytest.mark.parametrize("generator", [5, 7])
def test_commitments_from_values(cli, generator):
    polys = [BN254.random(count) for count in (8, 1, 128)]
    values = [BN254.values(f, generator=generator) for f in polys]
    names = [cli.write(f"{k}.txt", text(v)) for k, v in enumerate(values)]
    cli.write("srs.bin", raw_points(counting_points(130)))
    lines = cli.run(
        "commit", "--srs", "srs.bin", "--values", "--generator", generator, *names
    ).lines
    assert lines == [weighted_sum(range(1, len(f) + 1), f) for f in polys]


@pytest.mark.parametrize("form", ["coefficients", "values"])
def test_the_work_is_cut_to_fit(cli, form):
    polys = [BN254.random(count) for count in (4096, 16, 2048)]
    names = [cli.write(f"{k}.bin", BN254.raw(f)) for k, f in enumerate(polys)]
    line = ["commit", "--srs", cli.write("srs.bin", raw_points(counting_points(4096))), *names]
    if form == "values":
        line.append("--values")
        for name in names:
            cli.write(name, cli.run("ntt", "--field", BN254, name, "-o", "-").stdout)
    least = cli.least_limit(*line)
    result = cli.run(*line, "--memory-limit", least, "-v", "--report", "report.json")
    assert "vectors at a time: 1 of 3; points at a time: 1024 of 4096" in result.stderr
    assert result.lines == [weighted_sum(range(1, len(f) + 1), f) for f in polys]
    report = cli.read_json("report.json")
    assert report["planned_device_bytes"] == least - DRIVER_BYTES
    assert {"read scalars", "read points", "MSM"} <= {stage["name"] for stage in report["stages"]}


@pytest.mark.parametrize(
    ("points", "scalars", "message"),
    [
        (3, 4, "value 3 has no point"),
        (4, 3, "point 3 has no value"),
        (1, 0, "point 0 has no value"),
    ],
)
def test_unequal_lengths(cli, points, scalars, message):
    cli.write("p.txt", b"1 2\n" * points)
    saying = f"s.txt: has {scalars} values, but p.txt has {points} points, so {message}"
    cli.refuses(
        "msm", "p.txt", cli.write("s.txt", b"1\n" * scalars), status=BAD_FILE, saying=saying
    )


def test_too_small_a_ceremony(cli):
    names = [cli.write("short.txt", b"1\n"), cli.write("long.txt", b"1\n" * 16)]
    saying = "long.txt: has 16 values, but a.ptau has 15 points.*power 4"
    cli.refuses(
        "commit", "--srs", cli.write("a.ptau", ptau(3)), *names, status=BAD_FILE, saying=saying
    )


@pytest.mark.parametrize(
    ("x", "y", "fault"),
    [
        (1, 3, "is not on the curve"),
        (0, 1, "is not on the curve"),
        (1 + Q, 2, "has a coordinate that is not below the modulus"),
        (0, Q, "has a coordinate that is not below the modulus"),
    ],
    ids=["off the curve", "half of infinity", "large x", "large y"],
)
def test_a_bad_point_is_named(cli, x, y, fault):
    cli.write("s.txt", b"1\n" * 3)
    cli.write("p.txt", text(["1 2", "0 0", f"{x} {y}"]))
    cli.refuses(
        "msm", "p.txt", "s.txt", status=BAD_FILE, saying=f"p.txt: line 3: the point {fault}"
    )
    cli.write("p.bin", raw_points([G1, None]) + u256(x) + u256(y))
    saying = rf"p.bin: point 2 \(byte 128\) {fault}"
    cli.refuses("msm", "p.bin", "s.txt", status=BAD_FILE, saying=saying)


@pytest.mark.parametrize("line", [b"1", b"1 2 1"])
def test_a_point_is_two_numbers(cli, line):
    names = [cli.write("p.txt", line), cli.write("s.txt", b"1")]
    cli.refuses("msm", *names, status=BAD_FILE, saying="p.txt: line 1: .*one point, as x y")


def test_only_the_ceremony_points_in_use_are_checked(cli):
    cli.write("a.ptau", patched(ptau(3), 2, 4 * 64, g1_bytes(G1)[::-1]))
    assert cli.run("msm", "a.ptau", cli.write("f.txt", b"1\n" * 4)).lines == [commitment([1] * 4)]
    saying = "a.ptau: SRS point 4 is not on the curve"
    cli.refuses("msm", "a.ptau", cli.write("f.txt", b"1\n" * 5), status=BAD_FILE, saying=saying)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("msm ceremony.ptau", USAGE, "usage"),
        ("commit f.txt", USAGE, "--srs"),
        ("commit --srs ceremony.ptau", USAGE, "usage"),
        ("commit --srs ceremony.ptau --generator 7 f.txt", USAGE, "with --values"),
        ("commit --srs ceremony.ptau f.txt -o ceremony.ptau", USAGE, "both an input"),
        ("commit --srs ceremony.ptau --values f.txt", BAD_FILE, "f.txt: has 3 .*power of two"),
        ("commit --srs ceremony.ptau f.txt big.txt", BAD_FILE, "big.txt: line 2: .*modulus"),
        ("commit --srs page.ptau f.txt", BAD_FILE, "page.ptau: is an HTML"),
        ("msm f.txt ceremony.ptau", BAD_FILE, "is a .ptau ceremony file, not a list of values"),
        ("msm circuit.r1cs f.txt", BAD_FILE, "is an .r1cs circuit, not a list of points"),
        ("msm missing.txt f.txt", BAD_FILE, "missing.txt"),
    ],
)
def test_refusals(tiny, line, status, message):
    tiny.write("f.txt", text([1, 2, 3]))
    tiny.write("big.txt", text([1, R]))
    tiny.write("page.ptau", b"<html><body>404 Not Found</body></html>\n")
    tiny.refuses(*line.split(), status=status, saying=message)
