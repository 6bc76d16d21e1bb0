"""Where PRTools' call forms, outputs or printing differ from prpy's."""
