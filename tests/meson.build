cmocka = dependency('cmocka', required: get_option('tests'))
pytest = find_program('pytest', 'pytest-3', required: get_option('tests'), disabler: true)
pytest_arguments = ['-q', '-p', 'no:cacheprovider']
if not cmocka.found()
    subdir_done()
endif

subdir('kernels')
subdir('emulator')
subdir('checked')
subdir('cli')
subdir('unit')
subdir('faults')
subdir('fuzz')
