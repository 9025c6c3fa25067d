"""What every part needs: spans, memos, workers, files in and out, wording."""
