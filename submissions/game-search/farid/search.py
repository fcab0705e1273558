# This student is invented.
import ast
import sys

from game import Game

BIG = sys.maxsize


def search(game, node, lo, hi, left, cut):
    if left == 0 or game.is_terminal(node):
        return [game.evaluate(node), None]
    mine = game.to_move(node) == "MAX"
    answer = [-BIG if mine else BIG, None]
    for mv in game.actions(node):
        got = search(game, game.result(node, mv), lo, hi, left - 1, cut)[0]
        if mine and got > answer[0]:
            answer = [got, mv]
            lo = max(lo, got)
        elif not mine and got < answer[0]:
            answer = [got, mv]
            hi = min(hi, got)
        if cut and lo > hi:
            break
    return answer


def minimax(game, state):
    return search(game, state, -BIG, BIG, BIG, False)


def alphabeta(game, state):
    return search(game, state, -BIG, BIG, BIG, True)


def alphabeta_cutoff(game, state, depth):
    return search(game, state, -BIG, BIG, depth, True)


demo = Game(ast.literal_eval(input("Type a tree: ")))
print("minimax  ", minimax(demo, demo.start))
print("alphabeta", alphabeta(demo, demo.start))
