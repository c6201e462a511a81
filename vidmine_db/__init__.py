"""Mine video collections into PostgreSQL."""
