"""What each named tree-search mistake is, and a nudge. A name is inferred from behaviour, so
each is worded as what the search acts like."""

from grader.results import Lesson

LESSONS = {
    "return-inside-loop": Lesson(
        "Only the first move is tried",
        "Your search acts as if it returns after one child, before it has seen the others.",
        "Look at how far your `return` is indented. When may a node know its value?",
    ),
    "last-child-wins": Lesson(
        "The last move always wins",
        "A node takes the value of the last child that it tried, better or not.",
        "Follow your running best through the loop. Is every child compared with it, inside the "
        "loop, and does it survive from one child to the next?",
    ),
    "move-not-tracked": Lesson(
        "The move does not follow the value",
        "The value is right, but the move is simply the last one tried.",
        "The best move should change exactly when the best value does. When does yours change?",
    ),
    "compare-with-previous": Lesson(
        "Each move is compared with its neighbour",
        "A child is kept when it beats the one just before it, even if an earlier one was better.",
        "Which of the earlier children does a new child have to beat?",
    ),
    "same-player-twice": Lesson(
        "The first player moves twice",
        "The root's children are searched as if the same player were still to move.",
        "After the root makes a move, whose turn is it? Check what the root calls.",
    ),
    "always-maximise": Lesson(
        "MIN plays for MAX",
        "Every node takes its largest child, as if the opponent wanted you to win.",
        "Values are always MAX's payoff. Which child does MIN want, and does your code ever "
        "reach that branch?",
    ),
    "min-max-swapped": Lesson(
        "MAX and MIN have changed places",
        "MAX nodes take their smallest child and MIN nodes their largest.",
        "Check your test of `game.to_move` against what each branch then does.",
    ),
    "negamax-sign": Lesson(
        "A sign is lost",
        "Your values match a negamax search that mixes up whose point of view a value is from.",
        "`utility` is always MAX's payoff, whoever is to move. Whose payoff does each of your "
        "calls return, at a leaf and above it?",
    ),
    "best-starts-at-zero": Lesson(
        "The best value starts at zero",
        "A node reports 0 when all of its children are worse than 0.",
        "Before any child is seen, the running best must lose to every possible value.",
    ),
    "zero-is-falsy": Lesson(
        "Zero is taken for “nothing yet”",
        "When the best value so far is 0, the next child replaces it even if it is worse.",
        "In Python 0 is false, just as `None` is. How do you test that there is no best yet?",
    ),
    "sentinel-too-small": Lesson(
        "Your infinity is too small",
        "A large number stands in for infinity, and real values lie beyond it.",
        "The handout gives the range of values. Python has a number that is beyond all of them.",
    ),
    "truncates-values": Lesson(
        "Values are rounded",
        "Fractions are cut off or rounded, so different values look alike.",
        "Values need not be whole. Look for a place where you convert one.",
    ),
    "deep-move-returned": Lesson(
        "The move comes from deeper in the tree",
        "The move returned is a reply further down, which cannot be played at the root.",
        "A recursive call returns the child's best move. Which move led to that child?",
    ),
    "pair-swapped": Lesson(
        "The pair is the wrong way round",
        "Your search finds the right answer and returns it as `(move, value)`.",
        "Compare your `return` with the signature in the handout.",
    ),
    "index-for-move": Lesson(
        "A position is returned for the move",
        "You return where the best move stands in the list, not the move itself.",
        "The move should be one of the items that `game.actions` gave you.",
    ),
    "value-only": Lesson(
        "The move is missing",
        "Your search returns the right value, but not the move that achieves it.",
        "The caller needs both. Which move gave the root its value?",
    ),
    "move-only": Lesson(
        "The value is missing",
        "Your search returns a best move, but not what it is worth.",
        "You computed the value in order to choose the move. The caller needs both.",
    ),
    "root-assumed-max": Lesson(
        "The root is taken to be MAX",
        "Your search maximises at the root even when it is MIN's turn there.",
        "The game can tell you whose turn it is, at the root too.",
    ),
    "assumes-alternation": Lesson(
        "Turns are assumed to alternate",
        "Your search changes player at every level, but here a player can move twice running.",
        "The game can tell you whose turn it is in each state.",
    ),
    "never-prunes": Lesson(
        "Nothing is pruned",
        "Your answers are right, but every leaf is read, as in plain minimax.",
        "A cut needs three things: bounds that narrow, bounds that reach the children, and a "
        "test that leaves the loop early. Which is missing? In negamax, the bounds must also be "
        "turned to the child's point of view.",
    ),
    "one-sided-pruning": Lesson(
        "Only one player prunes",
        "Cuts happen at one player's nodes, and never at the other's.",
        "Put your MAX and MIN cases side by side. Each should narrow one bound and test the other.",
    ),
    "root-bound-not-passed": Lesson(
        "Each root move starts from scratch",
        "You prune within each of the root's moves, but what one move secures is not used to "
        "cut the next one short.",
        "The root is a node like any other. What happens to its bound after its first move?",
    ),
    "no-deep-cutoff": Lesson(
        "Bounds do not travel far enough",
        "A node is cut by its parent's best value, but not by what was secured higher up.",
        "α is the best that MAX has anywhere on the path from the root, and β the same for MIN. "
        "Can either of yours get looser on the way down?",
    ),
    "tie-takes-pruned-move": Lesson(
        "A pruned move is taken for a tie",
        "A child that was cut short returns a bound, not its value. When that bound equals the "
        "best so far, your root switches to it, though it may be far worse.",
        "What do you really know about a child after a cut? When should the best move change?",
    ),
    "shared-alpha-beta": Lesson(
        "α and β leak between branches",
        "A bound found inside one branch is still in force after the search has left it.",
        "α and β describe one path from the root. Where do yours live, and who can change them?",
    ),
    "bounds-swapped": Lesson(
        "α and β change places",
        "Your search acts as if a call passes β where α belongs, and α where β does.",
        "Compare the order of the arguments in each call with the function's definition.",
    ),
    "cut-against-own-bound": Lesson(
        "A node is cut by its own bound",
        "MAX stops as soon as it reaches α, or MIN as soon as it reaches β, so better moves go "
        "unseen.",
        "A node stops when the other player would never let play reach it. Whose bound says so?",
    ),
    "returns-wrong-bound": Lesson(
        "A cut reports the wrong bound",
        "After a cut, the node returns a value that makes it look attractive to its parent.",
        "A node is cut because its parent will not choose it. Does the number you return say that?",
    ),
    "bad-initial-window": Lesson(
        "The search starts with a narrow window",
        "The first α and β already rule out values that the game can have.",
        "Before anything is searched, what is each player sure of?",
    ),
    "root-updates-wrong-bound": Lesson(
        "The root moves the wrong bound",
        "After each move, the root changes its opponent's bound and not its own.",
        "Which of α and β records what the player at the root is sure of?",
    ),
    "negamax-window-not-flipped": Lesson(
        "The window is not turned round",
        "Your search acts like a negamax that negates values for the other player, but does not "
        "turn α and β to that player's point of view.",
        "If your values lie between α and β, between what do your opponent's lie?",
    ),
    "depth-off-by-one": Lesson(
        "The depth is off by one",
        "Your search looks one ply further, or one ply less far, than it was asked to.",
        "At depth 1, the root's children are evaluated. Trace that call by hand.",
    ),
    "depth-in-rounds": Lesson(
        "Depth is counted in the wrong unit",
        "Your depth does not fall at the rate that the handout asks for.",
        "Check what one unit of depth means here, and which of your calls lower it.",
    ),
    "depth-counted-twice": Lesson(
        "The depth falls too fast",
        "One move uses up two units of depth.",
        "Count the places where depth is lowered between a node and its child.",
    ),
    "depth-ignored": Lesson(
        "The depth limit is ignored",
        "Your search goes on to the end of the game.",
        "Does the depth change on the way down, and is it tested in every recursive function?",
    ),
    "no-terminal-test": Lesson(
        "A game that ends early is missed",
        "Only the depth stops your search, so a finished game above the limit is treated as a "
        "choice among no moves.",
        "There are two reasons to stop at a state. Do you test for both?",
    ),
    "utility-at-cutoff": Lesson(
        "`utility` is asked about an unfinished game",
        "At the depth limit the game may still be going on, so it has no payoff yet.",
        "Which method gives an estimate?",
    ),
}
