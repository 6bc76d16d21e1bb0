"""MATLAB's graphics, on pyplot's current figure and axes."""
