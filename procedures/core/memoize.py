from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Part = TypeVar("Part")
Value = TypeVar("Value")


def memoize(derive: Callable[[Part], Value]) -> Callable[[Part], Value]:
    """Like `cached_property` for a frozen document or step, from outside its class. The result lives as long as it."""
    name = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def memoized(part: Part) -> Value:
        held: dict[str, Value] = vars(part)
        if name not in held:
            held[name] = derive(part)
        return held[name]

    return memoized
