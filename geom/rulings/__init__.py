"""One file for each question: its declaration, and the class that answers it."""
