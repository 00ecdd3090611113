"""What is exact about text: its spelling, layout, quantities and dates."""
