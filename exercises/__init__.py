"""The built-in problem sets, one YAML spec each."""
