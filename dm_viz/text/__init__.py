"""Words in both languages, numbers and formulas."""
