/* OPERATION(name) for each operation. */
OPERATION(lac_spgemm_operation)
OPERATION(lac_ptap_operation)
OPERATION(lac_add_operation)
OPERATION(lac_transpose_operation)
