"""What every layer needs: checked inputs, safe files, threads and progress."""
