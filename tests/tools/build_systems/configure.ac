# A project that knows nothing of Cohort.
AC_INIT([unaware], [1])
AC_LANG([C++])
AC_PROG_CXX
AC_PROG_CXXCPP
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[
#ifndef SYCL_LANGUAGE_VERSION
#error
#endif
]])], [], [AC_MSG_ERROR([no SYCL compiler])])
AC_CHECK_LIB([m], [cos], [], [AC_MSG_ERROR([a function is missed])])
AC_CHECK_LIB([m], [novel], [AC_MSG_ERROR([a function is invented])])
AC_OUTPUT
