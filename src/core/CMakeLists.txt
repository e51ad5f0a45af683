lacuna_layer(core)
target_compile_definitions(lacuna_core PRIVATE LAC_VERSION="${PROJECT_VERSION}")
