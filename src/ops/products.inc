/* OPERATION(name) for each operation. */
