"""The methods, one file a family. Each is a generator that yields its start and then every iterate."""
