add_executable(document_driver driver.c)
target_link_libraries(document_driver PRIVATE prism)
