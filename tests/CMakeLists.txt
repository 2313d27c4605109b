pkg_check_modules(cmocka REQUIRED QUIET IMPORTED_TARGET cmocka)
add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support INTERFACE PkgConfig::cmocka)
# cmocka 2 deprecates assert_in_range, and cmocka 1.1 lacks what replaces it. Release 2.0.1 misspells the switch.
target_compile_definitions(test_support INTERFACE CMOCKA_DISABLE_DEPRECTATION_WARNINGS CMOCKA_DISABLE_DEPRECATION_WARNINGS)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
