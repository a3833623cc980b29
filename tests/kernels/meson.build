kernel_test_sources = files(
    'buffers.c',
    'main.c',
    'matrices.c',
    'random.c',
    'references.c',
    'sequences.c',
    'test_blocks.c',
    'test_codes.c',
    'test_columns.c',
    'test_exchange.c',
    'test_fractions.c',
    'test_lagrange.c',
    'test_link.c',
    'test_map.c',
    'test_memory.c',
    'test_msm.c',
    'test_multilinear.c',
    'test_ntt.c',
    'test_passes.c',
    'test_routines.c',
    'test_scaled.c',
    'test_scaled_ntt.c',
    'test_scan.c',
    'test_trees.c',
    'timing.c',
)

kernel_tests = declare_dependency(
    link_whole: static_library('kernel_tests', kernel_test_sources, dependencies: [core, cmocka]),
    dependencies: core,
)

test_kernels = executable(
    'test_kernels',
    dependencies: [kernel_tests, cuda_backend, cmocka],
    link_language: 'c',
)

test(
    'kernels',
    test_kernels,
    args: get_option('b_sanitize') == 'none' ? [] : ['--quick'],
    timeout: 600,
)
test(
    'kernels, five threads',
    test_kernels,
    args: ['--quick', '--threads', '5', '--backend', 'cpu'],
    timeout: 600,
)
benchmark('kernels', test_kernels, args: '--bench', timeout: 3600)
