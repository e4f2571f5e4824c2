"""Where records come from: bundled sets, generated sets, and files."""
