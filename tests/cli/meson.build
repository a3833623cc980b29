test(
    'command line',
    pytest,
    args: [pytest_arguments, meson.current_source_dir()],
    env: {'GPUPROVE': gpuprove.full_path()},
    depends: gpuprove,
    priority: 1,
    timeout: 1200,
)
