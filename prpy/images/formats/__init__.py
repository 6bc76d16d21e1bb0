"""Decoding image files: TIFF by tifffile, and the other formats by Pillow."""
