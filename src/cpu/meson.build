# Each template is compiled once per level, with that level's instructions allowed.
cpu_templates = files(
    'buckets_tmpl.c',
    'map_tmpl.c',
    'msm_tmpl.c',
    'ntt_tmpl.c',
    'points_tmpl.c',
    'scan_tmpl.c',
)

cpu_levels = {'portable': []}

cpu_libraries = []
foreach level, flags : cpu_levels
    cpu_libraries += static_library(
        'cpu_' + level,
        cpu_templates,
        c_args: ['-DGP_LEVEL=' + level] + flags,
        include_directories: includes,
        dependencies: libraries,
    )
endforeach

cpu_backend = declare_dependency(
    sources: files('backend.c', 'link.c', 'memory.c'),
    link_whole: cpu_libraries,
)
