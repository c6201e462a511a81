"""The account that runs the embedded server. PostgreSQL refuses to run as root."""

import os
import pwd
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vidmine_db.errors import VidmineError

# Not `nobody`: other services run as that, and could then read the data.
SERVICE_USER = "vidmine"


@dataclass(frozen=True)
class Account:
    """The current user or, for root, a system account of the server's own."""

    uid: int
    gid: int

    @classmethod
    def for_server(cls) -> "Account":
        """Find the account, creating root's system account on first use."""
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        try:
            entry = pwd.getpwnam(SERVICE_USER)
        except KeyError:
            entry = _create_service_user()
        return cls(entry.pw_uid, entry.pw_gid)

    @property
    def borrowed(self) -> bool:
        """Whether this is another account than the one that we run as."""
        return self.uid != os.geteuid()

    def run(
        self,
        command: Sequence[str | Path],
        *,
        data: Path | None = None,
        output: int = subprocess.PIPE,
        keep_open: Sequence[int] = (),
    ) -> subprocess.CompletedProcess[str]:
        """Run a program as this account, untouched by the caller's locale and PG* variables."""
        # The folder goes by variable, because pg_ctl would pass an argument through a shell.
        environment = {"PATH": os.defpath, "LC_ALL": "C"} | ({"PGDATA": str(data)} if data else {})
        return subprocess.run(
            command,
            env=environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            pass_fds=keep_open,
            start_new_session=True,
            user=self.uid if self.borrowed else None,
            group=self.gid if self.borrowed else None,
            extra_groups=[] if self.borrowed else None,
        )

    def can_execute(self, path: Path) -> bool:
        """Whether the account can enter a folder, or run a program."""
        return self.run(["test", "-x", path]).returncode == 0

    def private_folder(self, path: Path) -> None:
        """Make a folder for this account alone, or check that an existing one is such."""
        path.mkdir(mode=0o700, exist_ok=True)
        found = path.lstat()
        if path.is_symlink() or found.st_uid not in (self.uid, os.geteuid()):
            raise VidmineError(
                f"{path} belongs to another user. Run vidmine as that user, or choose another "
                "home with --home."
            )
        path.chmod(0o700)
        if found.st_uid != self.uid:
            os.chown(path, self.uid, self.gid)


def _create_service_user() -> pwd.struct_passwd:
    useradd = shutil.which("useradd", path=f"/usr/sbin:/sbin:{os.defpath}")
    if useradd:
        options = ["--system", "--user-group", "--no-create-home", "--shell", "/usr/sbin/nologin"]
        # Judged by its effect, since another command may be creating the same account.
        subprocess.run([useradd, *options, SERVICE_USER], capture_output=True, check=False)
    try:
        return pwd.getpwnam(SERVICE_USER)
    except KeyError:
        raise VidmineError(
            f"PostgreSQL cannot run as root, and the system account {SERVICE_USER!r} could not be "
            "created for it. Create it, or run vidmine as an ordinary user."
        ) from None
