"""Reports and exports: one document model, and one writer for each medium."""
