/* oneAPI has this header, so build systems look for it even where no source includes it. */
#pragma clang system_header

#if __has_include_next(<CL/cl.h>)
#include_next <CL/cl.h>
#else
#error "Cohort has no OpenCL. For its headers, install opencl-c-headers"
#endif
