"""How this process reaches files, for the stages that open one again after it was read."""

from dataclasses import dataclass, field
from pathlib import Path

from vidmine_db.media.decoder import Decoder
from vidmine_db.media.mounts import Mounts, local_path


@dataclass
class FileAccess:
    """A process's one decoder, and its mounts, which a worker or the explorer sets as it starts."""

    decoder: Decoder = field(default_factory=Decoder)
    mounts: Mounts = field(default_factory=dict)

    def unchanged_path(self, location: bytes, size: int, modified_ns: int) -> Path | None:
        """Where this process finds a file, if it is still as it was when it was read."""
        path = local_path(location, self.mounts)
        try:
            now = path.stat()
        except OSError:
            return None
        return path if (now.st_size, now.st_mtime_ns) == (size, modified_ns) else None


here = FileAccess()
