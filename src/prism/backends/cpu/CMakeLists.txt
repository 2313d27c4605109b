# The sources in loops/ are built as they stand for the baseline (SSE2 or NEON), and once more for each
# higher level, through a file that includes them.
prism_module(cpu USES compile plan rhi gpu PACKAGES sleef)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(PRISM_FLAGS_Avx2 -mavx2 -mfma -mf16c CACHE INTERNAL "")
    set(PRISM_FLAGS_Avx512 ${PRISM_FLAGS_Avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl CACHE INTERNAL "")
    file(GLOB loops CONFIGURE_DEPENDS loops/*.c)
    foreach(level Avx2 Avx512)
        foreach(loop ${loops})
            get_filename_component(name ${loop} NAME)
            set(copy ${CMAKE_CURRENT_BINARY_DIR}/${level}/${name})
            file(CONFIGURE OUTPUT ${copy} CONTENT
                "#define PR_LEVEL ${level}\n#include \"${loop}\" // NOLINT(bugprone-suspicious-include)\n")
            target_sources(pr_cpu PRIVATE ${copy})
            set_source_files_properties(${copy} PROPERTIES COMPILE_OPTIONS "${PRISM_FLAGS_${level}}")
        endforeach()
    endforeach()
endif()
