"""Keywords in the database: the stages that compute them, and the queries that read them."""
