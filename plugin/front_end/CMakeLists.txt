set(front_end
  attributes.cpp
  capture_layout.cpp
  kernel_list.cpp
  kernel_pairing.cpp
  match_kernels.cpp
  source_identity.cpp)
target_sources(cohort-plugin PRIVATE ${front_end})
set_source_files_properties(${front_end} TARGET_DIRECTORY cohort-plugin PROPERTIES UNITY_GROUP front_end)
