# Each template is compiled once per level, with that level's instructions allowed.
cpu_templates = files(
    'buckets_tmpl.c',
    'lagrange_tmpl.c',
    'map_tmpl.c',
    'matrix/bn254_hash_tmpl.c',
    'msm_tmpl.c',
    'ntt_tmpl.c',
    'points_tmpl.c',
    'scan_tmpl.c',
)

# Those for the fields of one word, by its bits.
word_templates = {
    '32': files(
        'matrix/babybear_hash_tmpl.c',
        'matrix/babybear_routines_tmpl.c',
        'matrix/blocks_tmpl.c',
        'matrix/contract_tmpl.c',
        'matrix/encode_tmpl.c',
        'matrix/scripts_tmpl.c',
        'ntt_tmpl.c',
        'sumcheck/fractions_tmpl.c',
        'sumcheck/multilinear_tmpl.c',
    ),
    '64': files('matrix/goldilocks_hash_tmpl.c', 'matrix/routines_tmpl.c', 'ntt_tmpl.c'),
}

cpu_levels = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
    adx_flags = ['-madx', '-mbmi', '-mbmi2']
    ifma_flags = ['-mavx512bw', '-mavx512dq', '-mavx512ifma', '-mavx512vbmi2', '-mavx512vl']
    cpu_levels += {'adx': adx_flags, 'ifma': adx_flags + ifma_flags + ['-DGP_LANES_IFMA']}
endif

cpu_libraries = []
foreach level, flags : cpu_levels
    cpu_libraries += static_library(
        'cpu_' + level,
        cpu_templates,
        c_args: ['-DGP_LEVEL=' + level] + flags,
        include_directories: includes,
        dependencies: libraries,
    )
    # Only the fields of one word gain from AVX2.
    foreach bits, templates : word_templates
        cpu_libraries += static_library(
            'cpu_@0@_@1@'.format(level, bits),
            templates,
            c_args: ['-DGP_LEVEL=' + level, '-DGP_WORD_BITS=' + bits] + flags + (
                level == 'adx' ? ['-mavx2'] : []
            ),
            include_directories: includes,
            dependencies: libraries,
        )
    endforeach
endforeach

cpu_backend = declare_dependency(
    sources: files(
        'across.c',
        'backend.c',
        'invert.c',
        'link.c',
        'matrix/columns.c',
        'matrix/openings.c',
        'matrix/trees.c',
        'memory.c',
    ),
    link_whole: cpu_libraries,
)
