"""The parser of a command's arguments, the options that commands share, and their types."""

from __future__ import annotations

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Callable
from contextlib import suppress

from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.hints import Any, NoReturn

MAX_THREADS = 1_024
WIDER_GOALS = ("others", "any_rotation", "free", "mask", "into")  # each is read for one puzzle
_BOARD = "a board, or a scramble or pattern file (default: solved)"
_LISTED_FLAG = r"(?m)^  (?:-\w[^,\n]*, )?(--[\w-]+)"  # and not one that a help text mentions
_SHORT_FLAGS = ("-p", "-q", "-v", "-h")
_TAKE_ANY_TEXT = ("--scramble", "--moves", "--free", "--into", "--from", "--to", "--or", "--flags")


class CommandParser(ArgumentParser):
    """Flags are spelt in full, so that a new one never breaks a script.

    Arguments are declared through groups of our own. Those given to the parser itself would each
    make a help formatter, which from Python 3.14 is slow to import.
    """

    timeout_help = "give up after this long"

    def __init__(self, name: str, operands: str, summary: str) -> None:
        super().__init__(
            prog=f"shortlex {name}",
            usage=" ".join(filter(None, ["shortlex", name, operands, "[options]"])),
            description=f"{summary[0].upper()}{summary[1:]}.",
            # Without a width, argparse imports shutil to measure the terminal.
            formatter_class=lambda prog: HelpFormatter(prog, width=79),
            allow_abbrev=False,
            add_help=False,
        )
        self._operands = self.add_argument_group("positional arguments")
        self._flags = self.add_argument_group("options")
        self._takes_word = "WORD" in operands
        self.add_argument("-h", "--help", action="help", help="show this help message and exit")

    def add_argument(self, *names: str, **settings: Any) -> Action:
        """Declare an argument under one of the two usual headings."""
        group = self._flags if names[0].startswith("-") else self._operands
        return group.add_argument(*names, **settings)

    def add_mutually_exclusive_group(self, **settings: Any) -> Any:
        """Flags of which only one may be given."""
        return self._flags.add_mutually_exclusive_group(**settings)

    def parse(self, argv: list[str]) -> Namespace:
        """The arguments; flags may stand before, between or after the others."""
        self._add_common_options()
        # To argparse, a space in front makes it a value. Boards and words shed that space.
        pairs = zip(["", *argv], argv, strict=False)
        spaced = [" " * self._is_value(typed, before) + typed for before, typed in pairs]
        read = self.parse_known_args if "--" in argv else self.parse_known_intermixed_args
        args, extras = read(spaced)
        if flag := next((extra for extra in extras if extra.startswith("-")), None):
            known = re.findall(_LISTED_FLAG, self.format_help()) if len(flag) > 2 else []
            hint = suggestion(flag.partition("=")[0], known)
            raise InputError(f"{self.prog.split()[-1]} has no option {quoted(flag)}{hint}")
        if extras:
            self.error(f"unexpected argument {quoted(extras[0].strip())}")
        for name, value in vars(args).items():
            if value in spaced and value not in argv:  # it may be a file's name
                setattr(args, name, value[1:])
        return args

    def _add_common_options(self) -> None:
        add = self.add_argument
        add("--timeout", type=seconds, metavar="SECONDS", help=self.timeout_help)
        add("--memory", metavar="SIZE", help="a cap such as 4G (default: 3/4 of what is available)")
        add("-q", "--quiet", action="store_true", help="no notes and no progress")
        add("-v", "--verbose", action="store_true", help="say what is done, and why")
        add = self.add_argument_group("the puzzle").add_argument
        what = "a name from 'shortlex info --list', or a file"
        add("-p", "--puzzle", metavar="NAME|FILE", help=what)
        what = "listed: the moves as given; quarter: and inverses; half: and all powers; or slice"
        add("--metric", help=what)
        add("--moves", metavar="LIST", help="play only these moves or powers, as in U,R2")

    def _is_value(self, typed: str, before: str) -> bool:
        """Whether this starts with a dash and yet is a word or a board, as `-f0` or `-1,2` are."""
        if typed[:1] != "-" or typed in ("-", "--", *_SHORT_FLAGS):
            return False
        if typed[1] == "-" and typed[2].isalpha():
            return False
        if before in _TAKE_ANY_TEXT or not typed[1].isalpha():
            return True
        return self._takes_word and typed[:2] not in _SHORT_FLAGS

    def error(self, message: str) -> NoReturn:
        """Raise, where argparse would print its usage and exit."""
        raise InputError(f"{message} (see {self.prog} --help)")


def refuse_beside(args: Namespace, what: str, *names: str) -> None:
    """Refuse any of these options. A value of 0 counts as given."""
    for name in names:
        if (value := getattr(args, name, None)) is not False and value not in (None, []):
            flag = {"others": "or", "start": "from"}.get(name, name.replace("_", "-"))
            raise InputError(f"--{flag} cannot go with {what}")


def whole_number(least: int = 0, most: int = 10**18) -> Callable[[str], int]:
    """An argument type for counts."""

    def read(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            raise ArgumentTypeError(f"{quoted(text.strip())} is not a whole number") from None
        if not least <= number <= most:
            bound = f"at least {least}" if number < least else f"at most {most:,}"
            raise ArgumentTypeError(f"it must be {bound}")
        return number

    return read


def above_zero(what: str, unit: str = "") -> Callable[[str], float]:
    """An argument type for amounts."""

    def read(text: str) -> float:
        with suppress(ValueError):
            if (amount := float(text.removesuffix(unit))) > 0:
                return amount
        raise ArgumentTypeError(f"{quoted(text.strip())} is not {what} above 0")

    return read


seconds = above_zero("a number of seconds", "s")


_SHARED: dict[str, dict[str, Any]] = {
    "--threads": {"type": whole_number(1, MAX_THREADS), "help": "default: every core"},
    "--max-length": {"type": whole_number(), "help": "look no further than N moves"},
    "--quick": {"action": "store_true", "help": "a short word, without proof"},
    "--effort": {"type": above_zero("a number"), "help": "work N times as hard at a quick word"},
}


def add_shared(parser: ArgumentParser, *flags: str) -> None:
    """Some of the options that mean the same in every command. A value is a number N."""
    for flag in flags:
        value: dict[str, Any] = {"metavar": "N"} if "type" in _SHARED[flag] else {}
        parser.add_argument(flag, **_SHARED[flag], **value)


def add_listing_options(parser: ArgumentParser) -> Any:
    """--slack and --limit, in a group that the caller may add to."""
    group = parser.add_argument_group("more words")
    add = group.add_argument
    add("--slack", type=whole_number(), metavar="K", help="list words up to K moves longer too")
    add("--limit", type=whole_number(1), metavar="N", help="list at most N words for a question")
    return group


def add_search_options(parser: ArgumentParser) -> None:
    """Those of every command that searches for a word: its limits and its goal."""
    add_shared(parser, "--max-length", "--threads")
    add = parser.add_argument_group("other goals").add_argument
    what = "this target does as well; may be repeated"
    add("--or", dest="others", action="append", default=[], metavar="TARGET", help=what)
    add("--wrong", type=whole_number(), default=0, metavar="K", help="up to K cells may differ")
    add("--any-rotation", action="store_true", help="the target may be turned as a whole")
    add("--free", metavar="LIST", help="moves that are free at both ends, as in U")
    add("--mask", action="append", metavar="PIECES", help="only these matter, as in edges:D")
    add("--into", action="append", metavar="LIST", help="any board will do that these moves solve")


def add_question_options(parser: ArgumentParser) -> None:
    """TARGET, --from and --scramble."""
    parser.add_argument("target", nargs="*", metavar="TARGET", help=_BOARD)
    add_start_options(parser)


def add_start_options(parser: ArgumentParser) -> None:
    """--from and --scramble."""
    add = parser.add_mutually_exclusive_group().add_argument
    add("--from", dest="start", metavar="START", help=_BOARD)
    what = "start from the solved board with WORD applied"
    add("--scramble", metavar="WORD", help=what)
