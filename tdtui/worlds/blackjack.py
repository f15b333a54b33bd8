"""Blackjack as in Sutton and Barto's Example 5.1: an infinite deck, and a dealer who sticks on 17."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from tdtui.worlds.graphworld import Choices, graph_world
from tdtui.worlds.world import Outcome, World

ACE, TEN = 1, 10
CARDS = {card: (4 if card == TEN else 1) / 13 for card in range(ACE, TEN + 1)}  # face cards count 10
ENDINGS = {"win": 1.0, "draw": 0.0, "lose": -1.0, "bust": -1.0}


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # an ace is being counted as 11
    natural: bool = False  # 21 from the first two cards

    def plus(self, card: int) -> Hand:
        hard = self.total - 10 * self.soft + card
        soft = (self.soft or card == ACE) and hard + 10 <= 21
        return Hand(hard + 10 * soft, soft)

    def name(self, showing: int) -> str:
        held = "natural" if self.natural else f"{'s' if self.soft else 'h'}{self.total}"
        return f"{held}v{'A' if showing == ACE else showing}"


NATURAL = Hand(21, soft=True, natural=True)
HANDS = [*(Hand(total, soft) for soft in (False, True) for total in range(12, 22)), NATURAL]


@cache
def _drawn_to(enough: int, hand: Hand, one_card: bool = False) -> dict[Hand, float]:
    """The chance of each hand that comes of drawing until the total is enough."""
    if hand.total >= enough:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, chance in CARDS.items():
        drawn = hand.plus(card)
        for final, onward in _drawn_to(enough, NATURAL if one_card and drawn.total == 21 else drawn).items():
            chances[final] += chance * onward
    return chances


def _result(player: Hand, dealer: Hand) -> str:
    if player.natural:
        return "draw" if dealer.natural else "win"
    if player.total == dealer.total:
        return "draw"
    return "win" if dealer.total > 21 or player.total > dealer.total else "lose"


def blackjack() -> World:
    deals = [(hand, showing) for hand in HANDS for showing in CARDS]
    states = [*(hand.name(showing) for hand, showing in deals), *ENDINGS]
    index = {name: state for state, name in enumerate(states)}

    def outcome(chance: float, name: str) -> Outcome:
        return Outcome(chance, index[name], ENDINGS.get(name, 0.0))

    def choices(hand: Hand, showing: int) -> Choices:
        dealers = _drawn_to(17, Hand().plus(showing), one_card=True)
        stick = [outcome(chance, _result(hand, dealer)) for dealer, chance in dealers.items()]
        draws = ((hand.plus(card), chance) for card, chance in CARDS.items())
        hit = [outcome(chance, "bust" if drawn.total > 21 else drawn.name(showing)) for drawn, chance in draws]
        return {"stick": stick} if hand.natural else {"hit": hit, "stick": stick}

    # Below 12 no card can bust the player, so those cards are drawn without asking.
    start = np.zeros(len(states))
    for first_card, first_chance in CARDS.items():
        for hand, chance in _drawn_to(12, Hand().plus(first_card), one_card=True).items():
            for showing, showing_chance in CARDS.items():
                start[index[hand.name(showing)]] += first_chance * chance * showing_chance

    world = graph_world("blackjack", states, [*(choices(*deal) for deal in deals), *({} for _ in ENDINGS)], start)
    high = np.array([hand.total >= 20 for hand, _ in deals])[world.pair_state]
    sticks = world.pair_action == world.actions.index("stick")
    return replace(world, picture="blackjack", policies={"stick20": (sticks == high).astype(float)})
