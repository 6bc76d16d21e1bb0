"""Opening the files in a user's own copy of PRDatasets."""
