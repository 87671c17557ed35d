# Converts a target's CUDA sources to HIP at build time, with hipshift. Needs CMake 3.21.
#
#   hipshift_convert(<target>
#     DIRECTORIES <dir>...              the folders with the sources and their headers
#     SOURCES <file>...                 the files whose converted copies the target compiles
#     [INCLUDE_DIRECTORIES <dir>...]    the folders whose converted copies it searches
#     [OPTIONS <flag>...])              for `hipshift convert`, such as --rocm 6.2
#
# Set HIPSHIFT_EXECUTABLE if hipshift is not on the PATH.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

find_program(HIPSHIFT_EXECUTABLE hipshift REQUIRED)

function(hipshift_convert target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DIRECTORIES;SOURCES;INCLUDE_DIRECTORIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_DIRECTORIES OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: hipshift_convert(<target> DIRECTORIES <dir>... SOURCES <file>... "
                        "[INCLUDE_DIRECTORIES <dir>...] [OPTIONS <flag>...])")
  endif()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/hipshift/${target}")
  _hipshift_inputs(inputs ${arg_DIRECTORIES})
  _hipshift_common_directory(root ${inputs})

  _hipshift_copies(sources "${root}" "${out}" ${arg_SOURCES})
  _hipshift_copies(include_directories "${root}" "${out}" ${arg_INCLUDE_DIRECTORIES})

  # Ninja looks at a file again after the conversion only if it is a declared product.
  set(products ${sources} "${out}/hipshift_compat.h")
  foreach(input IN LISTS inputs)
    set(files "${input}")
    if(IS_DIRECTORY "${input}")
      file(GLOB_RECURSE files CONFIGURE_DEPENDS "${input}/*")
    endif()
    list(FILTER files INCLUDE REGEX "\\.(cu|cuh|cuinl|hip|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|tcc|tpp|def)$")
    foreach(file IN LISTS files)
      file(RELATIVE_PATH relative "${root}" "${file}")
      list(APPEND products "${out}/${relative}")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES products)

  # It runs in every build, so that no input can be missed. A copy whose content stays keeps
  # its timestamp, and the compiler's own dependency files then decide what is rebuilt.
  add_custom_target(${target}_hipshift
    COMMAND "${HIPSHIFT_EXECUTABLE}" convert ${inputs} --out "${out}" ${arg_OPTIONS}
    BYPRODUCTS ${products}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Converting ${target} to HIP"
    VERBATIM)
  add_dependencies(${target} ${target}_hipshift)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} BEFORE PRIVATE ${include_directories})

  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "\\.(cu|hip)$")
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(HIP IN_LIST languages)
    set(properties LANGUAGE HIP)
  else()
    set(properties LANGUAGE CXX)
    list(APPEND properties COMPILE_OPTIONS -xhip)
  endif()
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
  if(kernels)
    set_source_files_properties(${kernels} TARGET_DIRECTORY ${target} PROPERTIES ${properties})
  endif()
endfunction()

# The real paths to convert. A folder that holds the build tree stands for its other entries.
function(_hipshift_inputs result)
  file(REAL_PATH "${CMAKE_BINARY_DIR}" build)
  set(inputs "")
  foreach(input IN LISTS ARGN)
    file(REAL_PATH "${input}" input)
    cmake_path(IS_PREFIX input "${build}" holds_build)
    if(NOT EXISTS "${input}" OR input STREQUAL build)
      message(FATAL_ERROR "hipshift_convert: ${input} must exist, and not be the build tree")
    elseif(holds_build)
      file(GLOB entries CONFIGURE_DEPENDS "${input}/*")
      foreach(entry IN LISTS entries)
        cmake_path(IS_PREFIX entry "${build}" holds_build)
        if(NOT holds_build AND NOT entry MATCHES "/\\.[^/]*$" AND NOT EXISTS "${entry}/CMakeCache.txt")
          list(APPEND inputs "${entry}")
        endif()
      endforeach()
    else()
      list(APPEND inputs "${input}")
    endif()
  endforeach()
  set(${result} "${inputs}" PARENT_SCOPE)
endfunction()

# The deepest folder that holds all inputs, which is what `hipshift convert --out` mirrors.
function(_hipshift_common_directory result common)
  if(NOT IS_DIRECTORY "${common}")
    cmake_path(GET common PARENT_PATH common)
  endif()
  foreach(input IN LISTS ARGN)
    cmake_path(IS_PREFIX common "${input}" holds)
    while(NOT holds)
      cmake_path(GET common PARENT_PATH common)
      cmake_path(IS_PREFIX common "${input}" holds)
    endwhile()
  endforeach()
  set(${result} "${common}" PARENT_SCOPE)
endfunction()

# Where the converted copies of some paths lie.
function(_hipshift_copies result root out)
  set(copies "")
  foreach(original IN LISTS ARGN)
    file(REAL_PATH "${original}" real)
    cmake_path(IS_PREFIX root "${real}" inside)
    if(NOT inside OR NOT EXISTS "${real}")
      message(FATAL_ERROR "hipshift_convert: ${original} is not in DIRECTORIES")
    endif()
    file(RELATIVE_PATH relative "${root}" "${real}")
    list(APPEND copies "${out}/${relative}")
  endforeach()
  set(${result} "${copies}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
