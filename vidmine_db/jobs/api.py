"""Adding input, and doing the work."""

from vidmine_db.db.session import Session


class JobsApi(Session):
    """Adding input, and doing the work."""
