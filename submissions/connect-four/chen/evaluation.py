# This student is invented.
PATTERNS = {"XXX.": 9, ".XXX": 9, "XX.X": 9, "X.XX": 9, ".XX.": 4, "XX..": 1, "..XX": 1, "X.X.": 1, ".X.X": 1}


def strands(state):
    flat = "|".join(state) + "|"
    return flat + "|".join(flat[start::step] for step in (7, 8, 9) for start in range(step))


def evaluate(game, state):
    text = strands(state)
    if "XXXX" in text:
        return 1e6
    if "OOOO" in text:
        return -1e6
    if "." not in text:
        return 0.0
    score = 2 * sum((row[3] == "X") - (row[3] == "O") for row in state)
    for pattern, worth in PATTERNS.items():
        score += worth * (text.count(pattern) - text.count(pattern.replace("X", "O")))
    return score / 10
