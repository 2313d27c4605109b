prism_module(framegraph USES plan rhi)
