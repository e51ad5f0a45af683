/* FUNCTION(name) for each further cuSPARSE function. */
