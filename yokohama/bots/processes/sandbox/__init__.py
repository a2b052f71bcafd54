"""Confining a life: what it may reach, its private folder, and the kernel filters that hold it."""
