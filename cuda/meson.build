cuda_sources = files(
    'backend.cu',
    'bases.cu',
    'buckets.cu',
    'exchange.cu',
    'lagrange.cu',
    'link.cu',
    'map.cu',
    'matrix/blocks.cu',
    'matrix/columns.cu',
    'matrix/contract.cu',
    'matrix/encode.cu',
    'matrix/routines.cu',
    'matrix/scripts.cu',
    'matrix/source.cu',
    'matrix/source_babybear.cu',
    'matrix/trees.cu',
    'msm.cu',
    'ntt.cu',
    'scan.cu',
    'shares.cu',
    'sumcheck/fractions.cu',
    'sumcheck/multilinear.cu',
    'transfer.cu',
)

fs = import('fs')
configure_file(
    input: 'matrix/headers.h.in',
    output: 'routine_headers.h',
    configuration: {
        'BABYBEAR': fs.read('babybear.cuh'),
        'CARRY': fs.read('ptx/carry.cuh'),
        'COURSE': fs.read('matrix/course.cuh'),
        'WORDS': fs.read('matrix/words.cuh'),
    },
)

if not add_languages('cuda', required: get_option('cuda'), native: false)
    cuda_backend = declare_dependency(sources: files('absent.c'))
    summary('CUDA', 'no: proving runs on the CPU')
    subdir_done()
endif

nvcc = meson.get_compiler('cuda')
if nvcc.version().version_compare('<12')
    error('nvcc 12 or newer is needed; -Dcuda=disabled builds without it')
endif

known = run_command(nvcc.cmd_array(), '--list-gpu-code', check: true).stdout().split()
architectures = []
cuda_arguments = []
foreach architecture : get_option('gpu_architectures')
    if 'sm_' + architecture in known
        architectures += architecture
        cuda_arguments += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
    endif
endforeach
if architectures.length() == 0
    error('nvcc knows none of the gpu_architectures')
endif
cuda_arguments += [
    '-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1]),
    '-DGP_GPU_ARCHITECTURES="@0@"'.format(' '.join(architectures)),
    '-std=c++17',
    '-O3',
    '-Xcompiler=-fPIC',
    '-diag-suppress=1675', # pragmas for the host compiler
]
if get_option('werror')
    cuda_arguments += '-Werror=all-warnings'
endif
summary('CUDA', 'for ' + ', '.join(architectures))

toolkit = fs.parent(fs.parent(find_program('nvcc').full_path()))
toolkit_libraries = toolkit / (fs.is_dir(toolkit / 'lib64') ? 'lib64' : 'lib')

# Older versions of Meson do not rebuild a CUDA source when its headers change, so nvcc is run here.
compile_cuda = generator(
    find_program(nvcc.cmd_array()[-1]),
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    arguments: cuda_arguments + [
        '-I' + meson.project_source_root() / 'include',
        '-I' + meson.current_source_dir() / 'ptx',
        '-I' + meson.current_build_dir(),
        '-DGP_CUDA_LIBRARIES="@0@"'.format(toolkit_libraries),
        '-MD',
        '-MF=@DEPFILE@',
        '-c',
        '@INPUT@',
        '-o=@OUTPUT@',
    ],
)

# The static runtime lets one binary start with or without a driver. Toolkits keep it in one of
# these folders, or on the linker's own path.
cc = meson.get_compiler('c')
cuda_backend = declare_dependency(
    link_with: static_library(
        'cuda_backend',
        compile_cuda.process(cuda_sources, 'matrix/toolchain.cu'),
        link_language: 'c',
    ),
    dependencies: [
        cc.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib']),
        cc.find_library('dl'),
        cc.find_library('rt'),
    ],
    link_args: '-lstdc++',
)
