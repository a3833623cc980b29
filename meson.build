project(
    'gpuprove',
    'c',
    version: '0.1.0',
    license: 'MIT',
    meson_version: '>=0.61',
    default_options: [
        'c_std=c11',
        'cpp_std=c++17',
        'buildtype=release',
        'warning_level=2',
    ],
)

if host_machine.endian() != 'little' or meson.get_compiler('c').sizeof('void *') != 8
    error('gpuprove needs a 64-bit little-endian machine')
endif

add_project_arguments(
    '-D_GNU_SOURCE',
    '-DGP_VERSION="@0@"'.format(meson.project_version()),
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    language: 'c',
)

includes = include_directories('include', 'src')
libraries = [
    dependency('libcjson'),
    dependency('libzstd'),
    dependency('libxxhash'),
    dependency('openmp', language: 'c'),
    dependency('threads'),
]

subdir('cuda')
subdir('src')
command_line = cli.as_link_whole()
gpuprove = executable(
    'gpuprove',
    dependencies: [command_line, cuda_backend],
    link_language: 'c',
    install: true,
)
install_man(
    'man/gpuprove.1',
    'man/gpuprove-ntt.1',
    'man/gpuprove-files.5',
    'man/gpuprove-boojum.5',
    'man/gpuprove-swirl.5',
    'man/gpuprove-circuits.5',
)
install_data(
    'completion/gpuprove.bash',
    install_dir: get_option('datadir') / 'bash-completion/completions',
    rename: 'gpuprove',
)
subdir('tests')
