"""Multiple-instance learning: the toolbox mil, whose objects are bags of instances."""
