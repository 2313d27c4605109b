# Builds on its own against an installed Prism: cmake -S examples/embed -B /tmp/embed && cmake --build /tmp/embed
cmake_minimum_required(VERSION 3.16)
project(embed C)

if(NOT TARGET prism::prism)
    find_package(prism 1.0 REQUIRED)
endif()
add_executable(embed embed.c)
target_link_libraries(embed PRIVATE prism::prism)
