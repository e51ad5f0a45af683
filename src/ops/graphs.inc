/* OPERATION(name) for each operation. */
OPERATION(lac_color_operation)
