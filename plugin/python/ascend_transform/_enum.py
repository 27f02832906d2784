"""The base of the generated enums."""

from enum import IntEnum
from typing import Self

from ._native import Attribute, Context, IntegerAttr, IntegerType


class AttributeEnum(IntEnum):
    """An enum that the IR stores as an integer attribute."""

    @staticmethod
    def _width() -> int:
        raise NotImplementedError

    def to_attribute(self, context: Context | None = None) -> IntegerAttr:
        return IntegerAttr.get(IntegerType.get_signless(self._width(), context), self.value)

    @classmethod
    def from_attribute(cls, attribute: Attribute) -> Self:
        if not isinstance(attribute, IntegerAttr):
            raise TypeError(f"{attribute} is not a {cls.__name__}")
        return cls(attribute.value)
