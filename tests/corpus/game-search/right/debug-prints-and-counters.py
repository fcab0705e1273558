import logging
import sys
import time

logging.basicConfig(level=logging.DEBUG)
nodes = 0
cuts = 0


def explore(game, state, limit, level, alpha, beta):
    global nodes, cuts
    nodes += 1
    print("  " * level, state, game.to_move(state), f"alpha={alpha:.2f} beta={beta:.2f}")
    if level == limit or game.is_terminal(state):
        print("  " * level, "leaf ->", game.evaluate(state))
        return game.evaluate(state), None
    turn = game.to_move(state)
    best, best_move = float("-inf") if turn == "MAX" else float("inf"), None
    for move in game.actions(state):
        v, _ = explore(game, game.result(state, move), limit, level + 1, alpha, beta)
        if turn == "MAX" and v > best or turn == "MIN" and v < best:
            best, best_move = v, move
        if turn == "MAX":
            alpha = max(alpha, v)
        else:
            beta = min(beta, v)
        if alpha >= beta:
            cuts += 1
            print("✂ PRUNE", file=sys.stderr)
            break
    return best, best_move


def alphabeta_cutoff(game, state, depth):
    began = time.time()
    answer = explore(game, state, depth, 0, float("-inf"), float("inf"))
    logging.debug("%d nodes, %d cuts, %.3fs", nodes, cuts, time.time() - began)
    return answer


def alphabeta(game, state):
    return alphabeta_cutoff(game, state, None)


def minimax(game, state):
    return alphabeta(game, state)
