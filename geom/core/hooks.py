"""Which class of a game's has the last word on some hooks."""


def vouches(cls: type, promise: str, *hooks: str) -> bool:
    """Whether a class has the member `promise`, set no further up than any override of the hooks.
    A promise about hooks does not hold for a subclass that rewrites them."""
    last = next(
        vars(each) for each in cls.__mro__ if not vars(each).keys().isdisjoint((promise, *hooks))
    )
    return bool(last.get(promise))
