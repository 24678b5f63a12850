"""What a check can find."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Severity: TypeAlias = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    """A problem at a `file:line`. Only an error makes the rules unsound. Replaying `record` shows it."""

    severity: Severity
    where: str
    message: str
    record: dict[str, Any] | None = None

    def __str__(self) -> str:
        return f"{self.where}: {self.severity}: {self.message}"
