"""Weka's attribute-relation file format (ARFF).

``scipy.io.arff`` lacks sparse rows and strings, and neither it nor liac-arff splits a line as Weka
does. So the grammar is here, and pyarrow splits the data and converts its numbers.
"""
