"""The methods themselves. Arrays in, arrays out: no database, and no files of the user's."""
