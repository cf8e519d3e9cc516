"""OpenITI mARkdown."""

import re

MAGIC = "######OpenITI#"
_HEADER_END = "#META#Header#End#"
# Every tag, page marker and milestone is made of ASCII letters or of these signs.
_MARKUP = re.compile(r"[@$]?[A-Za-z][A-Za-z0-9_@$]*|[#~|%$@]+")


def plain(text: str) -> str:
    return _MARKUP.sub(" ", text.rpartition(_HEADER_END)[2])
