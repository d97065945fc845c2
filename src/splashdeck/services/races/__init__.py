"""Several tasks on one contract, and which of them is best."""
