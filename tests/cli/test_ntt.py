"""gpuprove ntt, against the evaluation of polynomials."""

import random
import re

import pytest

from program import BAD_FILE, DEVICE, USAGE, file_size_limit
from vectors import BABYBEAR, BN254, FIELDS, GOLDILOCKS, bit_reversed, text

each_field = pytest.mark.parametrize("field", FIELDS, ids=str)
ORDERS = {"natural": list, "bit-reversed": bit_reversed}
each_input_order = pytest.mark.parametrize("order_in", ORDERS)
each_output_order = pytest.mark.parametrize("order_out", ORDERS)


def ntt(cli, field, values, *options):
    name = cli.write("in.txt", text(values))
    return [int(line) for line in cli.run("ntt", "--field", field, name, *options).lines]


@each_field
@pytest.mark.parametrize("n", [1, 2, 4, 8, 64, 256])
def test_both_directions(cli, field, n):
    f = field.random(n)
    values = field.values(f)
    assert ntt(cli, field, f) == values
    assert ntt(cli, field, values, "--inverse") == f


@each_field
@each_input_order
@each_output_order
def test_cosets_in_each_order(cli, field, order_in, order_out):
    f, shift = field.random(32), field.modulus - 1234567
    values = field.values(f, shift=shift)
    options = ["--coset", hex(shift), "--input-order", order_in, "--output-order", order_out]
    put, expect = ORDERS[order_in], ORDERS[order_out]
    assert ntt(cli, field, put(f), *options) == expect(values)
    assert ntt(cli, field, put(values), "--inverse", *options) == expect(f)


def test_roots_from_another_generator(cli):
    f = BN254.random(128)
    values = BN254.values(f, generator=7)
    assert values != BN254.values(f)
    assert ntt(cli, BN254, f, "--generator", 7) == values


@each_field
@each_input_order
@each_output_order
@pytest.mark.parametrize("source", ["values", "coefficients"])
def test_extension_whole_and_by_coset(cli, field, order_in, order_out, source):
    columns = [field.random(16, seed) for seed in range(3)]
    put, expect = ORDERS[order_in], ORDERS[order_out]
    given = [x for f in columns for x in put(field.values(f) if source == "values" else f)]
    options = ["--lde", 4, "--coset", 3, "--columns", 3]
    options += ["--input-order", order_in, "--output-order", order_out]
    options += ["--coefficients"] if source == "coefficients" else []
    wholes = [field.values(f, 64, shift=3) for f in columns]
    assert ntt(cli, field, given, *options) == [x for whole in wholes for x in expect(whole)]
    for index in (0, 3):
        cosets = [x for whole in wholes for x in expect(whole[index::4])]
        assert ntt(cli, field, given, *options, "--lde-index", index) == cosets


@each_field
@pytest.mark.parametrize(("n", "factor"), [(1, 1), (1, 8), (8, 1), (8, 2)])
def test_an_extension_without_a_coset_keeps_the_given_values(cli, field, n, factor):
    values = field.random(n)
    assert ntt(cli, field, values, "--lde", factor)[::factor] == values


@each_field
def test_a_coset_of_the_largest_domain(cli, field):
    f, size = field.random(4), 2**field.two_adicity
    options = ["--coefficients", "--lde", size // 4, "--lde-index", 5]
    assert ntt(cli, field, f, *options) == field.values(f, shift=field.root(size) ** 5)
    line = ["ntt", "--field", field, "in.txt", "--lde", size // 2]
    cli.refuses(
        *line, status=USAGE, saying=rf"in\.txt.*no domain larger than 2\^{field.two_adicity}"
    )


@each_field
def test_a_large_file_at_sample_points(cli, field):
    n, rng = 2**21, random.Random(1)
    terms = dict(zip([0, n - 1, *rng.sample(range(1, n - 1), 200)], field.random(202), strict=True))
    data = bytearray(n * field.size)
    for degree, coefficient in terms.items():
        data[degree * field.size : (degree + 1) * field.size] = field.raw([coefficient])
    options = ["ntt", "--field", field, "--coset", 11]
    cli.run(*options, cli.write("in.bin", data), "-o", "out.bin")

    values, p = cli.read("out.bin"), field.modulus
    for i in [0, n - 1, *rng.sample(range(n), 20)]:
        x = 11 * pow(field.root(n), i, p)
        assert field.at(values, i) == sum(c * pow(x, d, p) for d, c in terms.items()) % p
    assert cli.run(*options, "--inverse", "out.bin", "-o", "-").stdout == data


@each_field
@pytest.mark.parametrize("output", ["out.bin", "out.txt"])
def test_columns_go_in_groups_that_fit(cli, field, output):
    columns = [field.random(8, seed) for seed in range(11)]
    given = field.raw([x for f in columns for x in field.values(f)])
    expected = [x for f in columns for x in field.values(f, 128)]
    line = ["ntt", "--field", field, "--columns", 11, "--lde", 16, cli.write("in.bin", given)]
    line += ["-o", output, "-v"]
    least = cli.least_limit(*line)
    cli.refuses(*line, "--memory-limit", least - 1, status=DEVICE)

    schedules = set()
    for spare_columns in (0, 3, 8, 30):
        limit = least + spare_columns * 128 * field.size
        log = cli.run(*line, "--memory-limit", limit, "--report", "report.json").stderr
        assert cli.read(output) == (text if output == "out.txt" else field.raw)(expected)
        assert cli.read_json("report.json")["planned_device_bytes"] <= limit
        schedules.add(re.search(r"columns at a time: (.*)", log)[1])
    assert {"1 of 11", "3 of 11, with transfers overlapped", "11 of 11"} <= schedules


def test_many_columns_overlap_without_a_limit(cli):
    n, count = 2**20, 19
    data = b"".join(BABYBEAR.raw([c, 1]).ljust(4 * n, b"\0") for c in range(count))
    line = ["ntt", "--field", BABYBEAR, "--columns", count, cli.write("in.bin", data)]
    assert "overlapped" in cli.run(*line, "-o", "out.bin", "-v").stderr
    values, p = cli.read("out.bin"), BABYBEAR.modulus
    for i in (0, 12345, n - 1):
        x = pow(BABYBEAR.root(n), i, p)
        assert [BABYBEAR.at(values, c * n + i) for c in range(count)] == [
            (c + x) % p for c in range(count)
        ]


def test_the_report_names_the_stages(cli):
    ntt(cli, GOLDILOCKS, [1, 2], "--report", "report.json")
    names = {stage["name"] for stage in cli.read_json("report.json")["stages"]}
    assert {"read input", "upload", "transform", "download"} <= names


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (0, [], "holds no values"),
        (6, [], "has 6 values, which is not a power of two: 2 more than 4, and 2 fewer than 8"),
        (12, ["--columns", 2], "has 6 values in each column, which is not a power of two"),
        (8, ["--columns", 3], "has 8 values, which do not make 3 equal columns"),
        (2, ["--columns", 4], "has 2 values, which do not make 4 equal columns"),
    ],
)
def test_wrong_sizes(cli, count, options, message):
    line = ["ntt", "--field", BN254, cli.write("in.txt", text(range(count))), *options]
    cli.refuses(*line, "-o", "out.txt", status=BAD_FILE, saying=f"in.txt: {message}")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--field"),
        ("--field mersenne", "bn254, goldilocks or babybear"),
        ("--field babybear --coset 0", "--coset"),
        (f"--field babybear --coset {BABYBEAR.modulus}", "below the modulus"),
        ("--field bn254 --generator 4", "square"),
        ("--field bn254 --columns 0", "--columns"),
        ("--field bn254 --lde 0", "--lde"),
        ("--field bn254 --lde 3", "power of two"),
        ("--field bn254 --lde 2 --inverse", "together"),
        ("--field bn254 --lde 2 --lde-index 2", "from 0 to 1"),
        ("--field bn254 --lde-index 0", "with --lde"),
        ("--field bn254 --coefficients", "with --lde"),
        ("--field bn254 --output-order backwards", "natural or bit-reversed"),
        ("--field bn254 --input-format csv", "raw or text"),
        ("--field bn254 --values", "does not take"),
        ("--field bn254 -o in.txt", "both an input and the result"),
        ("--field bn254 --report -", "both the report and the result"),
    ],
)
def test_wrong_usage(cli, options, message):
    name = cli.write("in.txt", b"1\n2\n")
    cli.refuses("ntt", name, *options.split(), status=USAGE, saying=message)


@pytest.mark.parametrize("output", ["out.bin", "out.txt"])
def test_a_failed_write_keeps_the_old_file(cli, output):
    cli.write(output, b"old")
    line = ["ntt", "--field", BN254, "--lde", 2**17, cli.write("in.txt", b"1\n2\n"), "-o", output]
    cli.refuses(
        *line, status=BAD_FILE, saying=f"{output}: cannot write", **file_size_limit(1 << 20)
    )
