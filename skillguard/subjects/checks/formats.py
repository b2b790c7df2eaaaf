"""The values of `format` that the official TypeScript MCP client enforces, as it reads them."""

import calendar
import ipaddress
import re
from collections.abc import Callable, Mapping
from typing import Any

_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)", re.ASCII)
_TIME = re.compile(r"(\d\d):(\d\d):(\d\d)(?:\.\d+)?(z|([+-])(\d\d)(?::?(\d\d))?)?", re.I | re.A)
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_URI_CHARACTER = r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9a-f]{2})"
_LITERAL_HOST = r"//(?:[^/?#\[\]\s@]*@)?\[[0-9a-f:.v]+\]"
_URI_REST = rf"(?:{_LITERAL_HOST})?{_URI_CHARACTER}*(?:#{_URI_CHARACTER}*)?"
_SCHEME = r"[a-z][a-z0-9+.-]*:"
_POINTER = r"(?:/(?:[^~/]|~[01])*)*"
_VARIABLE = r"(?:\w|%[0-9a-f]{2})+(?::[1-9]\d{0,3}|\*)?"
_URL = re.compile(r"(?:https?|ftp)://(?:\S+@)?([^\s/:@]+)(?::[0-9]{2,5})?(?:/\S*)?", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:[^\W_]+(?:-[^\W_]+)*\.)+[^\W\d_]{2,}")
_MINUTES_A_DAY = 24 * 60


def _like(pattern: str) -> Callable[[str], bool]:
    return lambda text: re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII) is not None


def _is_date(text: str) -> bool:
    if not (parts := _DATE.fullmatch(text)):
        return False
    year, month, day = map(int, parts.groups())
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year or 2000, month)[1]


def _is_time(text: str, needs_zone: bool = True) -> bool:
    if not (parts := _TIME.fullmatch(text)) or (needs_zone and not parts[4]):
        return False
    hour, minute, second, zone_hours, zone_minutes = (int(parts[n] or 0) for n in (1, 2, 3, 6, 7))
    offset = (zone_hours * 60 + zone_minutes) * (-1 if parts[5] == "-" else 1)
    may_leap = (hour * 60 + minute - offset + 1) % _MINUTES_A_DAY == 0
    return max(hour, zone_hours) < 24 and max(minute, zone_minutes) < 60 and second < 60 + may_leap


def _is_moment(text: str, needs_zone: bool = True) -> bool:
    parts = re.split(r"[tT\s]", text)
    return len(parts) == 2 and _is_date(parts[0]) and _is_time(parts[1], needs_zone)


def _is_address(text: str, version: int) -> bool:
    try:
        return ipaddress.ip_address(text).version == version and "%" not in text
    except ValueError:
        return False


def _is_public_url(text: str) -> bool:
    if not (parts := _URL.fullmatch(text)):
        return False
    host = parts[1]
    if not _is_address(host, 4):
        return _DOMAIN.fullmatch(host) is not None
    first, second, _, last = map(int, host.split("."))
    is_local = first in (10, 127) or (first, second) in ((169, 254), (192, 168))
    return (
        0 < first < 224 and 0 < last < 255 and not (is_local or (first, second // 16) == (172, 1))
    )


_OF_TEXT: Mapping[str, Callable[[str], bool]] = {
    "date": _is_date,
    "time": _is_time,
    "date-time": _is_moment,
    "iso-time": lambda text: _is_time(text, needs_zone=False),
    "iso-date-time": lambda text: _is_moment(text, needs_zone=False),
    "duration": _like(r"(?-i:P(?=.)(?:\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?))"),
    "uri": _like(rf"{_SCHEME}(?![?#]|$){_URI_REST}"),
    "uri-reference": lambda text: _like(f"(?:{_SCHEME})?{_URI_REST}")(text.replace('"', "'")),
    "uri-template": _like(
        r"(?:[^\x00-\x20\"'<>%\\^`{|}]|%[0-9a-f]{2}"
        rf"|\{{[+#./;?&=,!@|]?{_VARIABLE}(?:,{_VARIABLE})*\}})*"
    ),
    "url": _is_public_url,
    "email": _like(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})+"),
    "hostname": _like(rf"(?=.{{1,253}}\.?$){_LABEL}(?:\.{_LABEL})*\.?"),
    "ipv4": lambda text: _is_address(text, 4),
    "ipv6": lambda text: _is_address(text, 6),
    "uuid": _like(r"(?:urn:uuid:)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    "json-pointer": _like(_POINTER),
    "relative-json-pointer": _like(rf"(?:0|[1-9]\d*)(?:#|{_POINTER})"),
    # The client is content with one good line.
    "byte": lambda text: any(
        map(_like(r"(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}[a-z\d+/=]=)?"), re.split("[\r\n]", text))
    ),
}
_OF_NUMBER: Mapping[str, Callable[[float], bool]] = {
    "int32": lambda number: number % 1 == 0 and -(2**31) <= number < 2**31,
    "int64": lambda number: number % 1 == 0,
}


def fits_format(name: str, value: Any) -> bool:
    """Any value fits a format that is not known, or that is meant for another type."""
    if isinstance(value, str) and name in _OF_TEXT:
        return _OF_TEXT[name](value)
    return type(value) not in (int, float) or name not in _OF_NUMBER or _OF_NUMBER[name](value)
