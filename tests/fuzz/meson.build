# tools/fuzz.sh builds with libFuzzer. Any other sanitized build replays seeded changes instead.
guided = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz = executable(
    'fuzz',
    ['mutate.c', 'targets.c'] + (guided ? [] : ['replay.c']),
    dependencies: [cli, cuda_backend],
    link_language: 'c',
    link_args: ['-Wl,--wrap=gp_input_open_within,--wrap=gp_grind'] + (guided ? ['-fsanitize=fuzzer'] : []),
)
elements = executable(
    'elements',
    'elements.c',
    dependencies: [core, cuda_backend],
    link_language: 'c',
)

# A sanitizer cannot run under a limit on memory, and would take minutes over the elements.
suites = guided ? [] : ['replay']
if get_option('b_sanitize') == 'none'
    suites = ['elements', 'limits']
endif
foreach suite : suites
    test(
        'bad files, ' + suite,
        pytest,
        args: [pytest_arguments, ['-p', 'cli_fixtures'], files('test_@0@.py'.format(suite))],
        env: {
            'GPUPROVE': gpuprove.full_path(),
            'GPUPROVE_DEVICES': 'cpu',
            'GPUPROVE_ELEMENTS': elements.full_path(),
            'GPUPROVE_FUZZ': fuzz.full_path(),
            'PYTHONPATH': ':'.join(python_path),
        },
        depends: [gpuprove, elements, fuzz],
        timeout: 1200,
    )
endforeach
