"""Makes every mutant of an answer: the same code with one small change."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from course.tools.staff.mutation.expressions import expression_changes
from course.tools.staff.mutation.places import Change, Place, places
from course.tools.staff.mutation.statements import statement_changes


@dataclass(frozen=True)
class Mutant:
    #: What sort of slip it is, such as "comparison".
    kind: str
    #: Its name in a declaration of equivalence, such as "m < 0 -> m <= 0".
    change: str
    original: str
    source: str

    def diff(self) -> str:
        """The changed lines, with one line of context on each side."""
        lines = difflib.unified_diff(self.original.splitlines(), self.source.splitlines(), n=1, lineterm="")
        return "\n".join("  ..." if line.startswith("@@") else line for line in list(lines)[3:])


def mutants(source: str) -> Iterator[Mutant]:
    """The mutants of the functions in some code, each once. Signatures and docstrings are left alone."""
    tree = ast.parse(source)
    original = ast.unparse(tree)
    seen = {original}
    for place in list(places(tree)):
        find = statement_changes if isinstance(place.node, ast.stmt) else expression_changes
        for change in find(place):
            mutant = _apply(change, place, tree, original)
            if mutant.source not in seen:
                seen.add(mutant.source)
                yield mutant


def _apply(change: Change, place: Place, tree: ast.Module, original: str) -> Mutant:
    context = place.context()
    before = ast.unparse(context)
    body = place.function.body
    with place.replaced(change.code) as new:
        after = ast.unparse(new[0] if context is place.node else context)
        # The set-up goes in a new list, since `place` may be an item of the old one.
        place.function.body = [*ast.parse(change.setup).body, *body]
        source = ast.unparse(tree)
        place.function.body = body
    return Mutant(change.kind, change.name or f"{before} -> {after}", original, source)
