"""Where the exports of social platforms keep a post's text, and how they spell it."""

import html
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pandas as pd

from polisemi.frames.numbers import to_numbers
from polisemi.interface import check
from polisemi.io.tables.cells import as_text

type Texts = pd.Series[Any]

X_ARCHIVE = re.compile(rb"window\.YTD\.\w+\.part\d+ *= *")  # which makes a script of JSON


def _unescaped(texts: Texts) -> Texts:
    return texts.str.replace("&lt;", "<").str.replace("&gt;", ">").str.replace("&amp;", "&")


def _from_reddit(texts: Texts) -> Texts:
    return _unescaped(texts.mask(texts.isin(("[deleted]", "[removed]")), ""))


def _from_markup(texts: Texts) -> Texts:
    """Read the few tags that a platform allows in a post."""
    texts = texts.str.replace(r"<br\s*/?>|</li>", "\n", regex=True)
    texts = texts.str.replace(r"</(?:p|blockquote|pre|h\d)>\s*", "\n\n", regex=True)
    plain = texts.str.replace(r"</?[a-zA-Z][^<>]*>", "", regex=True).str.strip()
    return as_text(plain.map(html.unescape, na_action="ignore"))


@dataclass(frozen=True)
class _Platform:
    signs: tuple[str, ...]  # fields that tell its records from others
    fields: tuple[str, ...]  # that may hold the text, the most complete first
    prefixes: tuple[str, ...] = ("",)  # under which a record may hold the post
    plain: Callable[[Texts], Texts] = as_text
    title: str = ""  # a field that is a part of the text


_PLATFORMS = (
    _Platform(  # X
        ("id_str", "edit_history_tweet_ids", "note_tweet.text", "public_metrics.retweet_count"),
        ("note_tweet.text", "extended_tweet.full_text", "full_text", "text"),
        ("", "data.", "tweet."),
        _unescaped,
    ),
    _Platform(("subreddit",), ("body", "selftext"), plain=_from_reddit, title="title"),
    _Platform(("cid",), ("record.text", "value.text"), ("", "post.", "commit.")),  # Bluesky
    _Platform(("spoiler_text",), ("reblog.content", "content"), plain=_from_markup),  # Mastodon
    _Platform(("attributedTo",), ("content",), ("object.",), _from_markup),  # and its archive
    _Platform(
        ("textOriginal",), ("textOriginal",), ("snippet.topLevelComment.snippet.", "snippet.")
    ),
    _Platform(
        ("textDisplay",),
        ("textDisplay",),
        ("snippet.topLevelComment.snippet.", "snippet."),
        _from_markup,
    ),
    _Platform(("channelId",), ("description",), ("snippet.",), title="title"),  # YouTube's videos
)


def platform_of(names: Collection[str]) -> tuple[_Platform, str, list[str]] | None:
    """Return the platform that has such fields, their prefix, and those that hold texts."""
    for platform in _PLATFORMS:
        for prefix in platform.prefixes:
            fields = [prefix + name for name in platform.fields if prefix + name in names]
            if fields and any(prefix + sign in names for sign in platform.signs):
                return platform, prefix, fields
    return None


def with_texts(table: pd.DataFrame) -> pd.DataFrame:
    """Give a platform's posts the column "text". Leave out its other events, such as likes."""
    if not (found := platform_of(table.columns)):
        return table
    platform, prefix, fields = found
    if "text" in table and "text" not in fields and table["text"].count():  # the user's own
        return table
    texts = platform.plain(reduce(pd.Series.fillna, (as_text(table[name]) for name in fields)))
    if platform.title and (title := prefix + platform.title) in table:
        both = platform.plain(as_text(table[title])) + "\n\n" + texts.fillna("")
        texts = both.str.strip().fillna(texts)
    rest = table.drop(columns=[*fields, "text"], errors="ignore")
    if "created_utc" in rest and "date" not in rest:
        seconds = to_numbers(rest["created_utc"])
        rest = rest.assign(date=pd.to_datetime(seconds, unit="s", errors="coerce"))
    return pd.concat([texts.rename("text"), rest], axis=1)[texts.notna()]


def posts_in(value: Any) -> list[Any] | None:
    """Return the posts of the exports that are trees: Reddit's threads and Telegram's chats."""
    match value:
        case {"kind": "Listing", "data": {"children": list()}}:
            return list(_reddit_posts(value))
        case {"type": str(), "id": int(), "messages": list()}:
            return list(_telegram_posts(value))
        case {"chats": {"list": list(chats)}, "left_chats": {"list": list(left)}}:
            return [post for chat in chats + left for post in _telegram_posts(chat)]
        case {"chats": {"list": list(chats)}}:
            return [post for chat in chats for post in _telegram_posts(chat)]
    return None


def _reddit_posts(thing: Any) -> Iterator[dict[str, Any]]:
    match thing:
        case {"kind": "Listing", "data": {"children": list(children)}}:
            for child in children:
                yield from _reddit_posts(child)
        case {"kind": kind, "data": dict(post)} if kind != "more":  # which only lists ids
            yield {name: cell for name, cell in post.items() if name != "replies"}
            yield from _reddit_posts(post.get("replies"))


def _telegram_posts(chat: Any) -> Iterator[dict[str, Any]]:
    for message in check.vector(chat.get("messages")) if isinstance(chat, dict) else ():
        if isinstance(message, dict) and message.get("type") != "service":
            post = {name: cell for name, cell in message.items() if name != "text_entities"}
            if isinstance(pieces := post.get("text"), list):  # cut at each link or change of style
                post["text"] = "".join(
                    str(p.get("text", "") if isinstance(p, dict) else p) for p in pieces
                )
            yield post | {"chat": chat.get("name")}
