# A project that knows nothing of Cohort.
project('unaware', 'cpp', default_options: ['cpp_std=c++17', 'werror=true'])

compiler = meson.get_compiler('cpp')
assert(compiler.version().version_compare('>=12'), 'The version is not the compiler\'s')
assert(compiler.get_define('SYCL_LANGUAGE_VERSION') == '202012L')
assert(compiler.has_argument('-fsycl') and not compiler.has_argument('-fnovel'))
assert(compiler.has_link_argument('-Wl,--as-needed') and not compiler.has_link_argument('-Wl,--novel'))

executable('squares', '../programs/squares.cpp', dependencies: compiler.find_library('m'))
