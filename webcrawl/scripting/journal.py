"""A script's variables and properties, with a journal by which a branch, or a whole click, is undone."""

from typing import Any

from webcrawl.scripting.values import UNKNOWN, Function, Value

_UNSET = object()

Changes = dict[tuple[int, Any], tuple[dict[Any, Value], Value]]  # by the holder's identity and the key


class Journal:
    def __init__(self) -> None:
        self._entries: list[tuple[dict[Any, Value], Any, Value]] = []

    def __len__(self) -> int:
        return len(self._entries)

    def write(self, holder: dict[Any, Value], key: Any, value: Value) -> None:
        self._entries.append((holder, key, holder.get(key, _UNSET)))
        holder[key] = value

    def undo(self, mark: int) -> Changes:
        """Go back to when the journal had this length. The result is what had changed since."""
        changes: Changes = {}
        while len(self._entries) > mark:
            holder, key, before = self._entries.pop()
            changes.setdefault((id(holder), key), (holder, holder[key]))
            if before is _UNSET:
                del holder[key]
            else:
                holder[key] = before
        return changes

    def merge(self, first: Changes, second: Changes, *, guessing: bool) -> None:
        """Apply what holds after either of two branches. Where they differ, the second is the guess."""
        for name, (holder, _) in (first | second).items():
            values = [side[name][1] if name in side else holder.get(name[1], _UNSET) for side in (first, second)]
            values = [value for value in values if value is not _UNSET]
            self.write(holder, name[1], values[-1] if guessing or _agree(*values) else UNKNOWN)


def _agree(one: Value, other: Value = _UNSET) -> bool:
    """A function or an object that only one branch defines is taken to be there."""
    if other is _UNSET:
        return isinstance(one, Function | dict)
    return one is other or (isinstance(one, str | int) and one == other)
