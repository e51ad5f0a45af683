/* OPERATION(name) for each operation. */
OPERATION(lac_trsv_operation)
OPERATION(lac_ilu0_operation)
OPERATION(lac_ic0_operation)
OPERATION(lac_gtsv_operation)
