"""The page that each student gets back."""
