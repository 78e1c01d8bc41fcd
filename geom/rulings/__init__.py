"""One file for the answer to each question. The names that most of them need are here too."""

from geom.core.lazy import lazy as lazy
from geom.referee.game import Game as Game
from geom.referee.referee import Referee as Referee
from geom.referee.ruling import PairRuling as PairRuling
from geom.referee.ruling import Ruling as Ruling
from geom.referee.weapons import Weapon as Weapon
from geom.scene.models.model import Model as Model
from geom.scene.scene import Scene as Scene
from geom.sight.pair import Pair as Pair
