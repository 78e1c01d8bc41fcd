"""Which model each passenger rides in."""

from collections.abc import Mapping

from geom.core.errors import BadValue, UnknownId, quote, suggest
from geom.scene.models.model import Model


def transports_of(model: Model, models: Mapping[str, Model]) -> list[Model]:
    """The one that it is aboard, then any that this is aboard. The last is on the table."""
    chain = [model]
    while (name := chain[-1].aboard) is not None:
        if name not in models:
            remedy = suggest(name, models)
            problem = f"{quote(chain[-1].id)} is aboard {quote(name)}, and there is no such model"
            raise UnknownId(f"{problem}. Put it on the table, or remove it too. {remedy}".strip())
        if models[name] in chain:
            problem = f"{quote(name)} is aboard itself, or its own passenger"
            raise BadValue(f"{problem}. Put it on the table.")
        chain.append(models[name])
    return chain[1:]
