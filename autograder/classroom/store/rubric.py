"""A question's rubric, and how the items applied to an answer make its mark."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.classroom.wording import signed


@dataclass(frozen=True)
class Item:
    points: float
    title: str  # a few words, by which markers find it; may be empty
    comment: str  # for the student
    note: str = ""  # for markers only
    group: str = ""  # an answer gets at most one of the items that share this
    only: bool = False  # an answer that gets this item gets no other
    id: int = 0  # never reused within a question
    key: int = 0  # its place in the list, which stays when another item is removed

    @property
    def name(self) -> str:
        return self.title.rstrip(".") or self.comment

    @property
    def text(self) -> str:
        return f"{self.title} {self.comment}".strip()

    @property
    def label(self) -> str:
        return f"{signed(self.points)} {self.name}" if self.points else self.name

    def excludes(self, other: "Item") -> bool:
        return self.id != other.id and (self.only or other.only or "" != self.group == other.group)


@dataclass(frozen=True)
class Rubric:
    items: list[Item] = field(default_factory=list)
    from_file: list[Item] = field(default_factory=list)  # as rubric.md last gave them, before markers' edits
    last_id: int = 0

    @property
    def deducts(self) -> bool:
        """Whether marks start from the full points, as they do when items only take points off."""
        return min((item.points for item in self.items), default=0) < 0 and all(
            item.points <= 0 for item in self.items
        )

    def applied(self, ids: Collection[int]) -> list[Item]:
        return [item for item in self.items if item.id in ids]

    def mark(self, ids: Collection[int], points: float) -> float | None:
        """What these items come to on a question worth `points`. Without any, nobody has judged the answer."""
        if not ids:
            return None
        total = sum(item.points for item in self.applied(ids))
        return round(max(0.0, points + total) if self.deducts else total, 6) + 0.0

    def comment(self, ids: Collection[int], own_comment: str = "") -> str:
        """What the gradebook holds: each item's words, and then the marker's own."""
        return "\n\n".join(filter(None, [*(item.text for item in self.applied(ids)), own_comment]))
