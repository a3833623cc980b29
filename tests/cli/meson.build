# Under a sanitizer root-like takes half a minute, and smaller fixtures have its hash too.
selection = get_option('b_sanitize') == 'none' ? [] : ['-k=not root-like']

# In two halves, for two cores. test_shards.py runs only on the checked build, which is the same
# program over stricter back ends.
foreach half, others : {'a to m': 'test_[n-z]*', 'n to z': 'test_[a-m]*'}
    test(
        'command line, ' + half,
        pytest,
        args: [
            pytest_arguments,
            selection,
            '--ignore-glob=' + meson.current_source_dir() / others,
            '--ignore=' + meson.current_source_dir() / 'test_shards.py',
            meson.current_source_dir(),
        ],
        env: {'GPUPROVE': gpuprove.full_path()},
        depends: gpuprove,
        priority: 1,
        timeout: 1200,
    )
endforeach

# Under a sanitizer this takes minutes, and the unit tests cover the shards there.
if get_option('b_sanitize') == 'none'
    test(
        'shards, checked',
        pytest,
        args: [
            pytest_arguments,
            '-k=not test_swirl or shapes or outgrows or mixture or degree or tall',
            files('test_shards.py', 'test_boojum.py', 'test_swirl.py'),
        ],
        env: {'GPUPROVE': gpuprove_checked.full_path()},
        depends: gpuprove_checked,
        timeout: 1200,
    )
endif
