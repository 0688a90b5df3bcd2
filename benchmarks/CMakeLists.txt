add_subdirectory(cpu)
if(COHORT_CLANG AND COHORT_CUDA_ROOT)
  add_subdirectory(gpu)
endif()
