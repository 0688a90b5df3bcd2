// Only the GPU's pass finds this file. Under -fopenmp that pass defines _OPENMP but reads no OpenMP pragma,
// and with the macro the real header would define variants of a function that only a pragma keeps apart.
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
