target_sources(cohort-plugin PRIVATE attributes.cpp)
