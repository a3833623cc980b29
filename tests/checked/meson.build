wrapped = []
foreach name : [
    'gp_cpu_open',
    'gp_cuda_open',
    'pthread_cond_wait',
    'pthread_create',
    'pthread_join',
    'pthread_mutex_lock',
    'pthread_mutex_unlock',
]
    wrapped += '-Wl,--wrap=' + name
endforeach

checked = declare_dependency(
    link_whole: static_library(
        'checked',
        'backend.c',
        'clocks.c',
        'columns.c',
        'ledger.c',
        'matrix.c',
        'sumcheck.c',
        include_directories: includes,
    ),
    link_args: wrapped,
)

gpuprove_checked = executable(
    'gpuprove_checked',
    dependencies: [command_line, checked, cuda_backend],
    link_language: 'c',
)

test(
    'rules of the checked build',
    executable(
        'test_rules',
        'test_rules.c',
        dependencies: [core, checked, cuda_backend, cmocka],
        link_language: 'c',
    ),
)
