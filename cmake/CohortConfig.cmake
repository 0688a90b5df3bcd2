include("${CMAKE_CURRENT_LIST_DIR}/CohortTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSyclToTarget.cmake")

get_target_property(cohort_driver Cohort::cohort++ LOCATION)
set_property(GLOBAL PROPERTY COHORT_DRIVER "${cohort_driver}")
unset(cohort_driver)
