/* OPERATION(name) for each operation. */
OPERATION(lac_color_operation)
OPERATION(lac_sparse_vector_operation)
