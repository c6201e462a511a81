"""Write `workers/kernels.jsonl` anew: the kernels that the demo calls, and with what types."""

import json
import tempfile
from pathlib import Path

from numba import types
from numba.core.compiler_lock import global_compiler_lock

import vidmine_db
from tests.support.settling import settle
from vidmine_db.algorithms import compiled
from vidmine_db.algorithms.signatures.registry import SCHEMES
from vidmine_db.api.demo import METADATA
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.workers.compiling import KERNELS


def described(kind):
    """The reverse of `numba_type`."""
    if isinstance(kind, types.Array):
        shape = {"ndim": kind.ndim, "layout": kind.layout, "readonly": not kind.mutable}
        return {"dtype": described(kind.dtype), **shape}
    if isinstance(kind, types.BaseNamedTuple):
        name = f"{kind.instance_class.__module__}:{kind.instance_class.__name__}"
        return {"class": name, "fields": [described(it) for it in kind]}
    if isinstance(kind, types.BaseTuple):
        return [described(it) for it in kind]
    return "boolean" if kind == types.boolean else kind.name


def main():
    lines, in_turn = [], compiled._in_turn

    def note(lock, compile_, signature):
        if not global_compiler_lock.is_locked():
            name = f"{compile_.__self__.__module__}:{compile_.__self__.__name__}"
            lines.append(json.dumps([name, [described(it) for it in signature]]) + "\n")
        return in_turn(lock, compile_, signature)

    compiled._in_turn = note
    from vidmine_db.demo import film
    from vidmine_db.media.reader import rehearse

    # The decoder's process is not watched, so its kernels are called here.
    for name, scheme in SCHEMES.items():
        if scheme.method == "default":
            rehearse(name)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        (folder := Path(scratch, "demo")).mkdir()
        film.write_missing(folder)
        (folder / METADATA.name).write_bytes(METADATA.read_bytes())
        try:
            with vidmine_db.connect(home=Path(scratch, "home")) as collection:
                settle(collection, folder)
        finally:
            EmbeddedServer(Path(scratch, "home")).stop()
    KERNELS.write_text("".join(lines))


if __name__ == "__main__":
    main()
