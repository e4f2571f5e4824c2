"""Tools that teach: finite differences, worked examples, a gradient checker, a diagnosis."""
