"""Scripts to read top to bottom: `xor`, `three_class` and `digits`. Each has a `main()`."""
