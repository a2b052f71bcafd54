"""What is kept of hands: the store, hand histories and exports."""
