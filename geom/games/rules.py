"""The questions that a caller asks of a game."""

from geom.referee.game import Game
from geom.referee.question import Question
from geom.rulings.aim import ask_aim
from geom.rulings.charge import ask_charge
from geom.rulings.closing import ask_closing
from geom.rulings.coherency import ask_coherency
from geom.rulings.countercharge import ask_countercharge
from geom.rulings.deploy import ask_deploy
from geom.rulings.indirect import ask_indirect
from geom.rulings.line import ask_line
from geom.rulings.melee import ask_melee
from geom.rulings.move import ask_move
from geom.rulings.odds import ask_odds
from geom.rulings.placement import ask_placement
from geom.rulings.places import ask_places
from geom.rulings.range import ask_range
from geom.rulings.reach import ask_reach
from geom.rulings.route import ask_route
from geom.rulings.scatter import ask_scatter
from geom.rulings.shot import ask_shot
from geom.rulings.sight import ask_sight
from geom.rulings.sight_at import ask_sight_at
from geom.rulings.sight_matrix import ask_sight_matrix
from geom.rulings.spotting import ask_spotting
from geom.rulings.stand import ask_stand
from geom.rulings.targets import ask_targets
from geom.rulings.template import ask_template
from geom.rulings.unit_sight import ask_unit_sight
from geom.rulings.viewshed import ask_viewshed
from geom.rulings.watch import ask_watch
from geom.rulings.within import ask_within


class Rules(Game):
    """One game's rules, with a method for each question. Get them from `geom.rules`.

    A `source` or `target` is a model's id or a spot. `ranges` are a weapon's bands with their upper
    limits, and `weapon` lists its traits.
    """

    sight = ask_sight
    range = ask_range
    within = ask_within
    shot = ask_shot
    spotting = ask_spotting
    indirect = ask_indirect
    targets = ask_targets
    template = ask_template
    scatter = ask_scatter
    odds = ask_odds
    aim = ask_aim
    coherency = ask_coherency
    unit_sight = ask_unit_sight
    closing = ask_closing
    placement = ask_placement
    stand = ask_stand
    places = ask_places
    deploy = ask_deploy
    move = ask_move
    route = ask_route
    reach = ask_reach
    charge = ask_charge
    countercharge = ask_countercharge
    melee = ask_melee
    watch = ask_watch
    viewshed = ask_viewshed
    line = ask_line
    sight_matrix = ask_sight_matrix
    sight_at = ask_sight_at


QUESTIONS: dict[str, Question] = {
    name: method.question for name, method in vars(Rules).items() if hasattr(method, "question")
}
