# Sets cpu_backend, a dependency.
subdir('cpu')

core_sources = files(
    'base/status.c',
    'base/util.c',
    'math/field.c',
    'math/g1.c',
)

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
