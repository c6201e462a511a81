"""Keywords as pure algorithms: text and arrays in, arrays out, and no database."""
