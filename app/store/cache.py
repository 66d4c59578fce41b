"""The folders that a process keeps open, with the least recently used going first."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MOST_FRAGMENTS = 4
"""Fragments' indexes take real memory, and many fragments must not push ontologies out of the cache."""


@dataclass
class _Entry:
    is_fragment: bool
    views: dict[object, Any] = field(default_factory=dict)


class OpenFolders:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: OrderedDict[Path, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def views(self, folder: Path, *, is_fragment: bool) -> dict[object, Any]:
        """What has been opened from the folder so far, for the caller to add to."""
        with self._lock:
            entry = self._entries.setdefault(folder, _Entry(is_fragment))
            self._entries.move_to_end(folder)
            fragments = [path for path, each in self._entries.items() if each.is_fragment]
            if len(fragments) > MOST_FRAGMENTS:
                del self._entries[fragments[0]]
            if len(self._entries) > self._capacity:
                self._entries.popitem(last=False)
            return entry.views

    def forget_deleted(self) -> None:
        """Unmaps deleted files, which hold their disk space until then."""
        with self._lock:
            for folder in [folder for folder in self._entries if not folder.exists()]:
                del self._entries[folder]
