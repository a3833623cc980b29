# Sets cpu_backend, a dependency.
subdir('cpu')

core_sources = files(
    'base/bytes.c',
    'base/input.c',
    'base/log.c',
    'base/output.c',
    'base/random.c',
    'base/status.c',
    'base/util.c',
    'device/arena.c',
    'device/device.c',
    'device/points.c',
    'device/poly.c',
    'device/transform.c',
    'format/container.c',
    'format/document.c',
    'format/iden3.c',
    'format/identify.c',
    'format/json.c',
    'format/ptau.c',
    'format/r1cs.c',
    'format/wtns.c',
    'format/zkey.c',
    'math/expr.c',
    'math/field.c',
    'math/g1.c',
    'math/keccak.c',
    'math/pairing.c',
    'math/rng.c',
    'math/tower.c',
    'math/u256.c',
    'proto/permutation.c',
    'proto/srs.c',
    'proto/transcript.c',
    'scheme/circom/builder.c',
    'scheme/circom/check.c',
    'scheme/circom/from_r1cs.c',
    'scheme/circom/from_zkey.c',
    'scheme/circom/load.c',
    'scheme/circom/store.c',
    'scheme/plonk/json.c',
    'scheme/plonk/plonk.c',
    'scheme/plonk/protocol.c',
    'scheme/plonk/prove.c',
    'scheme/plonk/quotient.c',
    'scheme/plonk/verify.c',
    'scheme/prover.c',
    'scheme/scheme.c',
    'scheme/setup.c',
)

cli_sources = files(
    'cli/command.c',
    'cli/console.c',
    'cli/describe.c',
    'cli/devices.c',
    'cli/dump.c',
    'cli/export.c',
    'cli/main.c',
    'cli/options.c',
    'cli/paths.c',
    'cli/prove.c',
    'cli/setup.c',
    'cli/verify.c',
)

# Everything below the command line but the CUDA back end, which tests replace.
core = declare_dependency(
    link_with: static_library(
        'core',
        core_sources,
        include_directories: includes,
        dependencies: [libraries, cpu_backend],
    ),
    include_directories: includes,
    dependencies: libraries,
)

cli = declare_dependency(
    link_with: static_library('cli', cli_sources, dependencies: core),
    dependencies: core,
)
