lacuna_layer(io USES formats)
