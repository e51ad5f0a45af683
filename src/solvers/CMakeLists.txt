lacuna_layer(solvers USES ops)
