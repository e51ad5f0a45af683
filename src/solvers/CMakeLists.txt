lacuna_layer(solvers USES ops EXCEPT ^suitesparse/)
add_subdirectory(suitesparse)
