"""Runs: finding them, aligning them to items, writing and packing them."""
