# The peers of `lacuna bench`, in modules that the command loads from beside the library. Neither
# the library nor the command links a peer.

# lacuna_peers(NAME FOLDER) makes lacuna-bench-NAME.so. NAME starts with cpu or cuda.
function(lacuna_peers name folder)
    set(target lacuna-bench-${name})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
    add_library(${target} MODULE ${sources})
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE ${LACUNA_WARNINGS})
    target_link_libraries(${target} PRIVATE lacuna m)
    add_dependencies(lacuna-cli ${target})
endfunction()

lacuna_peers(cpu-loop loop)
target_sources(lacuna-bench-cpu-loop PRIVATE common/krylov.c)
target_compile_options(lacuna-bench-cpu-loop PRIVATE -ffp-contract=fast
                       $<$<C_COMPILER_ID:GNU>:-fcx-limited-range>)
target_link_libraries(lacuna-bench-cpu-loop PRIVATE OpenMP::OpenMP_C)

if(LACUNA_HAS_CUDA)
    lacuna_peers(cuda cuda)
    set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/cuda/krylov_steps.cu)
    add_custom_command(OUTPUT krylov_steps.o DEPENDS ${kernels} cuda/krylov_steps.h VERBATIM
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c -std=c++17 -O2 -Xcompiler -fPIC
                -gencode "arch=compute_75,code=[${LACUNA_CUDA_CODE}]"
                -I${CMAKE_CURRENT_SOURCE_DIR} -o krylov_steps.o ${kernels})
    target_sources(lacuna-bench-cuda PRIVATE common/krylov.c krylov_steps.o)
    target_compile_definitions(lacuna-bench-cuda PRIVATE DISABLE_CUSPARSE_DEPRECATED)
    target_link_libraries(lacuna-bench-cuda PRIVATE CUDA::cusparse CUDA::cublas CUDA::cudart_static
                                                    stdc++)
    target_link_options(lacuna-bench-cuda PRIVATE LINKER:--exclude-libs,ALL)
endif()
