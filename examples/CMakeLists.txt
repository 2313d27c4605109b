add_subdirectory(deferred)
add_subdirectory(embed)
