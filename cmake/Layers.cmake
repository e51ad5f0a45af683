# lacuna_layer(NAME [USES layer...] [EXCEPT regex])
#
# Makes the object library lacuna_NAME from the C and C++ files in and below the current folder,
# and puts it into liblacuna.
function(lacuna_layer name)
    cmake_parse_arguments(arg "" EXCEPT USES ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp *.h)
    if(arg_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
    endif()
    set(kernels ${sources})
    list(FILTER kernels INCLUDE REGEX "_kernels\\.c$")
    list(FILTER sources EXCLUDE REGEX "_kernels\\.c$")
    list(TRANSFORM arg_USES PREPEND lacuna_)

    add_library(lacuna_${name} OBJECT ${sources})
    foreach(file IN LISTS kernels)
        lacuna_kernels(${name} ${file})
    endforeach()
    set_target_properties(lacuna_${name} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(lacuna_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                     ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(lacuna_${name} PRIVATE ${LACUNA_WARNINGS})
    target_link_libraries(lacuna_${name} PUBLIC ${arg_USES} OpenMP::OpenMP_C Threads::Threads m
                                                ${CMAKE_DL_LIBS})
    target_link_libraries(lacuna PRIVATE lacuna_${name})
    set_property(GLOBAL APPEND PROPERTY LACUNA_LAYERS lacuna_${name})
endfunction()
