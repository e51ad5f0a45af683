cmake_minimum_required(VERSION 3.22)

# Writes SOURCE to OUTPUT with its project headers pasted in, as one text for the OpenCL compiler.
# Headers that only the other compilers read are left out.

function(flatten path result)
    set_property(GLOBAL APPEND PROPERTY seen ${path})
    file(READ ${path} text)
    string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
    foreach(include IN LISTS includes)
        string(REGEX REPLACE ".*\"(.+)\"" "${ROOT}/\\1" header "${include}")
        get_property(seen GLOBAL PROPERTY seen)
        set(body "")
        if(NOT header IN_LIST seen AND NOT header MATCHES "(_cpu|_cuda|/context)\\.h$")
            flatten(${header} body)
        endif()
        string(REPLACE "${include}" "${body}" text "${text}")
    endforeach()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

flatten(${SOURCE} text)
file(WRITE ${OUTPUT} "${text}")
get_property(seen GLOBAL PROPERTY seen)
list(TRANSFORM seen REPLACE " " "\\\\ ")
list(JOIN seen " " dependencies)
string(REPLACE " " "\\ " target ${OUTPUT})
file(WRITE ${OUTPUT}.d "${target}: ${dependencies}\n")
