/* FUNCTION(name) for each further cuSPARSE function. */
FUNCTION(Gather)
FUNCTION(Scatter)
#if CUSPARSE_VER_MAJOR <= 12 /* deprecated */
FUNCTION(Axpby)
FUNCTION(CreateColorInfo)
FUNCTION(DestroyColorInfo)
FUNCTION(Rot)
FUNCTION(Scsrcolor)
FUNCTION(SpVV)
FUNCTION(SpVV_bufferSize)
#endif
