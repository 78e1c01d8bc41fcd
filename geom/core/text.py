"""Bytes to text.

chardet never doubts valid UTF-8. charset_normalizer takes a short scene with an arrow in its name
for Windows-1252, and some ASCII for UTF-16.
"""

UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"


def decoded(data: bytes, encodings: tuple[str, ...], errors: str = "strict") -> str:
    """The text in the likeliest of these encodings. What fits none of them is taken as UTF-8."""
    import chardet

    sample = data.rstrip(b"\x1a")  # In a short file, the mark with which DOS ends one looks binary.
    found = chardet.detect(
        sample, max_bytes=len(data) + 1, include_encodings=encodings, no_match_encoding=None
    )
    return data.decode(found["encoding"] or "utf-8-sig", errors)
