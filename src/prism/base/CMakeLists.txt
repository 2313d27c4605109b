prism_module(base PACKAGES libxxhash LINKS Threads::Threads m)
set_source_files_properties(pr_version.c PROPERTIES COMPILE_DEFINITIONS PR_VERSION="${PROJECT_VERSION}")
