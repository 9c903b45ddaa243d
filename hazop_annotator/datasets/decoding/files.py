"""The limits on a dataset's files, and the message for a damaged one."""

from hazop_annotator.errors import UserError

MAX_PIXELS = 64_000_000
MAX_SIDE = 32_000
MAX_TEXT_BYTES = 2**20


def damaged(name: object, cause: str) -> UserError:
    return UserError(f"{name} cannot be read: {cause}. Replace it with a good copy.")


def require_size(name: object, width: int, height: int) -> None:
    """Refuse a size that a header states, before any memory is set aside for it."""
    if width <= 0 or height <= 0:
        raise damaged(name, f"its header gives the size {width} x {height}")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise UserError(
            f"{name} is too large: its header gives {width} x {height} pixels, and the limit is "
            f"{MAX_PIXELS // 10**6} megapixels and {MAX_SIDE:,} a side. Use a smaller copy."
        )
