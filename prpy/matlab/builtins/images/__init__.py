"""The functions of the Image Processing Toolbox that PRTools' users call."""
