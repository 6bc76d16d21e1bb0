"""MATLAB's MAT files, with PRTools' datasets and mappings.

``matfile`` has the public routines. ``variables`` chooses the reader: ``level5``, which checks
``elements`` on their way to SciPy, or ``hdf5`` for version 7.3. ``values`` and ``objects``
(strings, tables and the like) give Python's types, from which ``datasets``, ``datafiles`` and
``mappings`` make prpy's. ``writing`` goes the other way.
"""
