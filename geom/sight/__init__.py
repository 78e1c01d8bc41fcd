"""What one body sees of another, as facts that a game then rules on."""
