"""Put a signature into its table."""

from typing import TYPE_CHECKING

from vidmine_db.db import Connection, queries

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.scheme import Signature


def store_signature(conn: Connection, content_id: int, scheme: str, signature: "Signature") -> None:
    """Store a content's signature, which makes it due for mining. One already there stays."""
    conn.execute(
        queries("copies")["store_signature"],
        [
            content_id,
            scheme,
            signature.glocal.shape[1],
            signature.seconds.tolist(),
            signature.glocal.tobytes(),
            signature.trace,
        ],
    )
