if not add_languages('cpp', required: false, native: false)
    subdir_done()
endif

# Meson picks a compiler by a file's name, so each source is included from a .cpp file.
emulated_sources = files('cards.cpp', 'memory.cpp', 'runtime.cpp', 'streams.cpp', 'toolchain.cpp')
foreach source : cuda_sources
    emulated_sources += configure_file(
        input: 'source.cpp.in',
        output: import('fs').stem(source) + '.cpp',
        configuration: {'SOURCE': import('fs').name(source)},
    )
endforeach

cuda_includes = include_directories('../../cuda', '../../cuda/matrix', '../../cuda/sumcheck')
dl = meson.get_compiler('cpp').find_library('dl')
routine_compiler = meson.get_compiler('cpp').cmd_array() + [
    '-std=c++17 -w -shared -fPIC -fvisibility=hidden',
    '-I' + meson.current_source_dir(),
    '-I' + meson.project_source_root() / 'cuda/matrix',
]

# Sanitizers are there for the kernels' bounds, alignment and arithmetic. Their other checks would
# more than double the time to compile.
sanitized = get_option('b_sanitize') != 'none'
fewer_checks = sanitized ? [
    '-fno-sanitize=null,object-size,pointer-overflow,vptr',
    '-fno-sanitize-address-use-after-scope',
] : []

emulated_backend = declare_dependency(
    link_with: static_library(
        'emulated_backend',
        emulated_sources,
        include_directories: [includes, cuda_includes],
        cpp_args: [
            '-Wno-unknown-pragmas',
            '-Wno-missing-field-initializers',
            '-fno-strict-aliasing',
            '-DGP_EMULATOR_COMPILER="@0@"'.format(' '.join(routine_compiler)),
        ] + fewer_checks,
        override_options: sanitized ? [] : ['optimization=2'],
    ),
    dependencies: [dependency('threads'), dl],
)

test_kernels_emulated = executable(
    'test_kernels_emulated',
    dependencies: [kernel_tests, emulated_backend, cmocka],
)

# Such a card hashes without doubles.
foreach kernel : ['cosets', 'leaves']
    test(
        kernel + ', CUDA emulated for sm_86',
        test_kernels_emulated,
        args: ['--quick', '--backend', 'cuda', 'matrix_' + kernel],
        env: {'EMULATED_CAPABILITY': '86'},
    )
endforeach

test(
    'kernels, CUDA emulated',
    test_kernels_emulated,
    args: ['--quick', '--backend', 'cuda'],
    env: {'EMULATED_CARDS': '2', 'XDG_CACHE_HOME': meson.current_build_dir()},
    timeout: 600,
)

test(
    'rules of the emulator',
    executable('test_cards', 'test_cards.cpp', dependencies: [emulated_backend, cmocka]),
    env: {'EMULATED_CARDS': '2'},
)

if is_variable('toolkit_libraries')
    test(
        'NVRTC',
        executable(
            'test_nvrtc',
            'circuit_routines.c',
            'test_nvrtc.cpp',
            include_directories: [includes, cuda_includes],
            cpp_args: [
                '-Wno-unknown-pragmas',
                '-Wno-missing-field-initializers',
                '-DGP_CUDA_LIBRARIES="@0@"'.format(toolkit_libraries),
                '-DGP_TESTDATA="@0@"'.format(meson.project_source_root() / 'testdata'),
            ],
            dependencies: [core, emulated_backend, cmocka],
        ),
        timeout: 300,
    )
endif
