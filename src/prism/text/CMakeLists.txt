prism_module(text USES compile PACKAGES freetype2 harfbuzz raqm fontconfig)
