add_executable(release_1_0 program_1_0.c)
target_link_libraries(release_1_0 PRIVATE prism m)
add_test(NAME release_1_0 COMMAND release_1_0)
set_tests_properties(release_1_0 PROPERTIES ENVIRONMENT "${PRISM_TEST_ENVIRONMENT}")
