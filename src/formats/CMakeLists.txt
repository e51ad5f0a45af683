lacuna_layer(formats USES core)
