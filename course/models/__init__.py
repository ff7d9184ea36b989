"""The models behind the lectures' applications."""
