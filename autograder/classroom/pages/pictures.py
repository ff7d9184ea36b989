"""Pictures inside a page. A file counts as one by its first bytes, never by its name."""

import base64
import binascii
from collections.abc import Mapping
from typing import Any

# SVG is left out, since it is a document that can hold scripts.
KINDS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}


def kind_of(data: bytes) -> str | None:
    return next((kind for start, kind in KINDS.items() if data.startswith(start)), None)


def image(data: bytes, description: str) -> str:
    """An `img` element, or nothing if the data is no picture."""
    if kind := kind_of(data):
        return f'<img alt="{description}" src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'
    return ""


def from_base64(text: Any) -> bytes:
    """A notebook stores a picture as one string or as a list of lines. Anything else gives no bytes."""
    try:
        return base64.b64decode("".join(text))
    except (binascii.Error, TypeError, ValueError):
        return b""


def in_bundle(bundle: Mapping[str, Any]) -> bytes:
    """The picture in an attachment or an output, which give their content by MIME type."""
    return next(
        (from_base64(bundle[f"image/{kind}"]) for kind in KINDS.values() if f"image/{kind}" in bundle), b""
    )


def attached(attachments: Mapping[str, Any]) -> dict[str, bytes]:
    """A cell's pasted pictures, by the address that its Markdown gives."""
    return {f"attachment:{name}": in_bundle(bundle) for name, bundle in attachments.items()}
