"""The built-in games' words. A scene may use any, so that it can be asked about under each."""

import pkgutil

from geom.core.vocabulary import Trait, Words

_EACH: tuple[Words, ...] = pkgutil.resolve_name("geom.games.words:OF_EACH_GAME")
"""By name, as a plug-in is. An import would put every game in the cache key of every kernel."""

TAGS = [tag for words in _EACH for tag in words.tags]
TRAITS = [trait for words in _EACH for trait in words.traits]
MARKERS = {kind: marker for words in _EACH for kind, marker in words.markers.items()}
_SHAPING = {
    name: trait for words in _EACH for name, trait in words.traits.items() if type(trait) is Trait
}


def shaping(traits: frozenset[str]) -> dict[str, Trait]:
    """Those of some traits that have a bearing on a piece's shape or look."""
    return {name: _SHAPING[name] for name in sorted(traits & _SHAPING.keys())}
