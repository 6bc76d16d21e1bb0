"""The steps of ``prpy.io.frames.read_columns``, which reads a table as people lay it out.

1. ``csv`` splits text into cells, with ``dialect`` for its separator and ``blocks`` for long files,
   whose text stays in ``text_columns``. ``workbook`` and ``xlsx`` give the cells of a sheet.
2. ``header_search`` finds the header by the tests in ``row_kinds``, and ``header_forms`` reads it
   into a ``layout``.
3. ``body`` gives the cells below it, without ``side_cells`` and the ``rows`` that are no data,
   such as ``summaries`` with ``statistics``.
4. ``columns`` infers the type of each column, from ``cell_values`` and ``class_names``.
"""
