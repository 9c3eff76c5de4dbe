"""Every page and `fit` go through this folder to fit, to measure, to cross-validate and to choose a size."""
