# The real command line over a back end that misbehaves, driven by the fixtures of tests/cli.
python_path = [meson.current_source_dir(), meson.project_source_root() / 'tests/cli']
gpuprove_faulty = executable(
    'gpuprove_faulty',
    'faulty_cpu.c',
    dependencies: [command_line, cuda_backend],
    link_language: 'c',
    link_args: '-Wl,--wrap=gp_cpu_open',
)
gpuprove_emulated = executable(
    'gpuprove_emulated',
    dependencies: [command_line, checked, get_variable('emulated_backend', disabler())],
)
rigged_tests = {
    'kernel faults': [gpuprove_faulty, 'test_kernel_faults.py'],
    'gpu faults': [gpuprove_emulated, 'test_gpu_faults.py'],
    'choice of device, emulated': [gpuprove_emulated, 'test_auto.py'],
    'several cards, emulated': [gpuprove_emulated, 'test_cards.py'],
    'compiled gates, emulated': [gpuprove_emulated, 'test_compiled_gates.py'],
}
# A sanitizer has its own allocator.
if get_option('b_sanitize') == 'none'
    gpuprove_faulty_host = executable(
        'gpuprove_faulty_host',
        'faulty_host.c',
        dependencies: [command_line, cuda_backend],
        link_language: 'c',
        link_args: '-Wl,--wrap=main',
    )
    rigged_tests += {'host faults': [gpuprove_faulty_host, 'test_host_faults.py']}
endif
foreach name, parts : rigged_tests
    program = parts[0]
    test(
        name,
        pytest,
        args: [pytest_arguments, ['-p', 'cli_fixtures'], files(parts[1])],
        env: {
            'GPUPROVE': program.full_path(),
            'GPUPROVE_DEVICES': 'cpu',
            'PYTHONPATH': ':'.join(python_path),
        },
        depends: program,
        timeout: 1200,
    )
endforeach
