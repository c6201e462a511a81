"""Connected components."""

from collections.abc import Iterable


class Components:
    """A union-find forest in which each component is named by its least member."""

    def __init__(
        self, edges: Iterable[tuple[int, int]] = (), *, apart: Iterable[tuple[int, int]] = ()
    ) -> None:
        """Pairs that are `apart` never share a component, so the order of the edges matters."""
        self._parent: dict[int, int] = {}
        self._apart: dict[int, set[int]] = {}
        for a, b in apart:
            self._apart.setdefault(a, set()).add(b)
            self._apart.setdefault(b, set()).add(a)
        for a, b in edges:
            self.join(a, b)

    def __getitem__(self, member: int) -> int:
        root = member
        while root in self._parent:
            root = self._parent[root]
        while member != root:
            self._parent[member], member = root, self._parent[member]
        return root

    def join(self, a: int, b: int) -> None:
        low, high = sorted((self[a], self[b]))
        if low == high or high in self._apart.get(low, ()):
            return
        self._parent[high] = low
        for other in self._apart.pop(high, ()):
            self._apart[other].remove(high)
            self._apart[other].add(low)
            self._apart.setdefault(low, set()).add(other)
