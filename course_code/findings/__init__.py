"""What is wrong with a run: error types, box faults, repairs and the diagnosis."""
