"""A table's own split: the columns that say which rows train, validate and test."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from guiapp.files.tables.cells import LABEL_NAMES, folded, usual_pair
from guiapp.files.tables.column import Column
from guiapp.model.arrays import Ints


class Role(IntEnum):
    """The roles rise in caution, and a row that two columns disagree on takes the later role."""

    BLANK = 0
    TRAINING = 1
    VALIDATION = 2
    TEST = 3
    UNKNOWN = 4


_WORDS = {
    Role.TRAINING: "train|training|trn|tr|trainval|learn|learning|训练",
    Role.VALIDATION: "val|valid|validate|validation|va|dev|devel|development|eval|evaluation|tune|tuning|验证",
    Role.TEST: "(?:public|private)?test|testing|tst|te|holdout|heldout|测试",
}
_SUFFIX = r"(?:set|data|split|sample|rows?|flag|mask|集)?\d?"
_VALUES = {role: re.compile(f"(?:{words}){_SUFFIX}") for role, words in _WORDS.items()}
_SPLIT_NAME = re.compile(r"(?:data|dataset|traintest|trainvaltest)?(?:split|partition|subset)|k?fold|cvfold")
_ROLE_NAME = re.compile(rf"{_SPLIT_NAME.pattern}|role|set|dataset|usage|phase|stage")
_MOST_FOLDS = 10


class SplitColumn(NamedTuple):
    column: Column
    roles: dict[str, Role]  # by class key

    def row_roles(self) -> Ints:
        """Return the role that this column gives to each row."""
        roles = [self.roles.get(key, Role.UNKNOWN) for key in self.column.class_by_key]
        return np.array([*roles, Role.BLANK], dtype=np.intp)[self.column.class_codes]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


def _role_of(word: str) -> Role | None:
    return next((role for role, pattern in _VALUES.items() if pattern.fullmatch(word)), None)


def find_split(columns: Sequence[Column], label: Column | None) -> tuple[SplitColumn, ...]:
    """Return one column of roles, or else the columns of flags such as is_test. `label` is the declared class."""
    free = [column for column in columns if folded(column.name) not in LABEL_NAMES]
    # ARFF takes its last column for the class, even if that is the split.
    free = [column for column in free if column is not label or _ROLE_NAME.fullmatch(_letters(column.name))]
    exported = label.position if label and label.class_names else len(columns)
    for column in sorted(free, key=lambda each: (not _ROLE_NAME.fullmatch(_letters(each.name)), -each.position)):
        named = bool(_ROLE_NAME.fullmatch(_letters(column.name)))
        if not named and (column.numeric or len(columns) <= 3):  # with three columns, it can only be the class
            continue
        roles = {key: role for key in column.class_by_key if (role := _role_of(_letters(key)))}
        known, count = sum(column.class_by_key[key].count for key in roles), sum(n for _, n in column.classes)
        several = len(set(roles.values())) > 1
        # A stray value must not hide the split, or its test rows would train.
        if several and (named or 10 * known >= 9 * count):
            return (SplitColumn(column, roles),)
        if named and (column.position > exported or 0 < known == count):
            return (SplitColumn(column, roles),)
    return tuple(filter(None, (_flag(column, columns, label) for column in free)))


def _flag(column: Column, columns: Sequence[Column], label: Column | None) -> SplitColumn | None:
    """Return the roles that a column such as is_test gives, or None if it is no such flag."""
    name = _letters(column.name)
    word = re.sub("^(?:is|in|for)", "", name)
    role = _role_of(word)
    if role is None or len(word) < 3 or not (pair := usual_pair(set(column.class_by_key))):
        return None
    if word == name or role is Role.VALIDATION:
        # "test" and "is_valid" also name results. A split marks its rows in a table that has a class besides.
        marked = column.class_by_key.get(pair[0], ("", 0))[1]
        mostly_marked = 2 * marked > len(column.class_codes)
        if pair[0] not in ("1", "true", "t", "yes", "y") or mostly_marked != (role is Role.TRAINING):
            return None
        if name != "train" and not (label or any(_is_surely_class(other) for other in columns if other is not column)):
            return None
    return SplitColumn(column, {pair[0]: role, pair[1]: Role.BLANK if role is Role.TRAINING else Role.TRAINING})


def _is_surely_class(column: Column) -> bool:
    is_flag = _role_of(re.sub("^(?:is|in|for)", "", _letters(column.name))) is not None
    return folded(column.name) in LABEL_NAMES or (not is_flag and usual_pair(set(column.class_by_key)) is not None)


def row_roles(split: Sequence[SplitColumn]) -> Ints:
    """Return each row's role. A row that is_train leaves out is a test row, unless another flag says otherwise."""
    roles: Ints = np.maximum.reduce([part.row_roles() for part in split])
    for part in split:
        if Role.BLANK in part.roles.values():
            left_out = (part.row_roles() == Role.BLANK) & (part.column.class_codes >= 0)
            roles[left_out & (roles <= Role.TRAINING)] = Role.TEST
    return roles


def is_numbered_split(column: Column) -> bool:
    """Return whether a column numbers the parts of a split, which does not say what each is for."""
    return (
        bool(_SPLIT_NAME.fullmatch(_letters(column.name)))
        and 0 < len(column.classes) <= _MOST_FOLDS
        and all(key.removeprefix("-").isdecimal() for key in column.class_by_key)
    )
