"""The words of a command that a browser quoted for bash or for Windows' cmd."""

import re
import shlex

_BASH_SIGNS = re.compile(r"""\A\s*\$?'|\s--?[A-Za-z][\w-]*\s+\$?'|\s\\[ \t]*\n""")
_CARETS = re.compile(r'\^[\n"%&{\[\\$@#|<>!^]|\^[^\x00-\x7f]')
_DOUBLED_QUOTES = re.compile(r'(?<![\s\\^])""|(?<![\\^])""(?=\S)|"%"|"\^\n')

_BASH_PART = re.compile(r"""\$'((?:[^'\\]|\\.)*)'|'[^']*'|"((?:[^"\\]|\\.)*)"|\\\n|\\.|(?<!\S)#[^\n]*""", re.DOTALL)
_C_ESCAPE = re.compile(
    r"((?:\\x[\da-fA-F]{1,2}|\\[0-3]?[0-7]{1,2})+)|\\(u[\da-fA-F]{4}|U00[\da-fA-F]{6}|[abfnrtv'\"\\])"
)
_CMD_STRING = r'"((?:\\.|""|[^"\\])*+)"'


def words_of(command: str) -> list[str]:
    """Raises ValueError for a quotation that is not closed."""
    if _BASH_SIGNS.search(command):
        return _bash_words(command)
    if _DOUBLED_QUOTES.search(command) and '^"' not in command:
        # The oldest form steps out of the quotes for a percent sign or a line break. Other carets are text.
        return _cmd_words(re.sub(r'"\^\n\n?"', "\n", command).replace('"%"', "%").replace(" ^\n", " "))
    if _CARETS.search(command):
        return _cmd_words(re.sub(r"\^(\n\n|[ \t]*\n|.)", _after_caret, command))
    return _bash_words(command)


def _after_caret(match: re.Match[str]) -> str:
    """A caret before one line break continues the line; before two, it stands for a line break."""
    return "\n" if match[1] == "\n\n" else match[1].replace("\n", " ")


def _cmd_words(command: str) -> list[str]:
    def quoted(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0] if match[0] == '"' else f"\\{match[0]}"
        return shlex.quote(re.sub(r'\\([\\"$`])|"(")', r"\1\2", match[1]))

    return shlex.split(re.sub(rf"{_CMD_STRING}|['\\\"]", quoted, command, flags=re.DOTALL))


def _bash_words(command: str) -> list[str]:
    return shlex.split(_BASH_PART.sub(_plainly_quoted, re.sub(r"\\[ \t]+\n", "\\\n", command)))


def _plainly_quoted(match: re.Match[str]) -> str:
    """Bash's strings in quotes that shlex reads alike; and nothing for a comment or a line's continuation."""
    if match[1] is not None:
        text = _C_ESCAPE.sub(_unescaped, match[1])
        return shlex.quote(text.encode("utf-16", "surrogatepass").decode("utf-16"))  # browsers escape each half
    if match[2] is not None:
        return shlex.quote(re.sub(r'\\([\\"$`])|\\\n', r"\1", match[2]))
    return " " if match[0] == "\\\n" or match[0][0] == "#" else match[0]


def _unescaped(match: re.Match[str]) -> str:
    text = match[0].encode().decode("unicode_escape")
    if match[1] is None:
        return text
    try:
        return text.encode("latin-1").decode()  # to bash they are bytes
    except UnicodeDecodeError:
        return text  # but browsers write é as \xe9
