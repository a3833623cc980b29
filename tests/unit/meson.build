test(
    'unit',
    executable(
        'test_unit',
        'main.c',
        'naive.c',
        'test_arena.c',
        'test_expr.c',
        'test_field.c',
        'test_g1.c',
        'test_keccak.c',
        'test_pairing.c',
        'test_tower.c',
        'test_u256.c',
        dependencies: [core, cuda_backend, cmocka],
        link_language: 'c',
    ),
    timeout: 600,
)

# The real command line over a back end that misbehaves, driven by the fixtures of tests/cli.
python_path = [meson.current_source_dir() / 'faults', meson.project_source_root() / 'tests/cli']
rigged_programs = {
    'kernel': executable(
        'gpuprove_faulty',
        'faults/faulty_cpu.c',
        dependencies: [command_line, cuda_backend],
        link_language: 'c',
        link_args: '-Wl,--wrap=gp_cpu_open',
    ),
    'gpu': executable(
        'gpuprove_emulated',
        dependencies: [command_line, get_variable('emulated_backend', disabler())],
    ),
}
foreach subject, program : rigged_programs
    test(
        subject + ' faults',
        pytest,
        args: [
            pytest_arguments,
            ['-p', 'cli_fixtures'],
            files('faults/test_@0@_faults.py'.format(subject)),
        ],
        env: {
            'GPUPROVE': program.full_path(),
            'GPUPROVE_DEVICES': 'cpu',
            'PYTHONPATH': ':'.join(python_path),
        },
        depends: program,
        timeout: 1200,
    )
endforeach
