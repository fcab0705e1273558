import sys
import threading

sys.setrecursionlimit(10**6)
threading.stack_size(64 * 1024 * 1024)


def in_thread(function, *args):
    box = []
    worker = threading.Thread(target=lambda: box.append(function(*args)))
    worker.start()
    worker.join()
    return box[0]


def dfs(game, u, k, lo, hi, sgn):
    if k == 0 or game.is_terminal(u):
        return sgn * game.evaluate(u), None
    res, arg = -1e30, None
    for e in game.actions(u):
        w = -dfs(game, game.result(u, e), k - 1, -hi, -lo, -sgn)[0]
        if w > res:
            res, arg = w, e
        lo = max(lo, w)
        if lo >= hi:
            break
    return res, arg


def minimax(game, state):
    return in_thread(dfs, game, state, -1, -1e30, 1e30, 1)


def alphabeta(game, state):
    return in_thread(dfs, game, state, -1, -1e30, 1e30, 1)


def alphabeta_cutoff(game, state, depth):
    return in_thread(dfs, game, state, depth, -1e30, 1e30, 1)
