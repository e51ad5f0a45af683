lacuna_layer(ops USES formats)
