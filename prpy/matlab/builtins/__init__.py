"""MATLAB's functions, thin over NumPy, SciPy, scikit-image and Matplotlib."""
