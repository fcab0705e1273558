"""The named mistakes of a tree search.

Most are named by matching a model in `reference.mistakes`. Those with a predicate are plain from
the runs alone, whatever constants the code uses. Either way a name is inferred from behaviour, so
each lesson says what the search acts like.
"""

from __future__ import annotations

from functools import partial

from grader.contract.judge import Mistake
from grader.domains.trees import signs
from grader.domains.trees.conventions.base import TreeConvention

MISTAKES = (
    # Plain from the runs, in order of precedence.
    Mistake(
        "skips-an-agent",
        "Agent 0 moves again too soon",
        "Your search starts a new round before every other agent has moved.",
        "There can be more than one ghost. Which agent is the last of a round?",
        is_shown_by=signs.skips_an_agent,
    ),
    Mistake(
        "wrong-agent",
        "The wrong agent is moved",
        "Your search lists or plays a move for an agent whose turn it is not.",
        "Trace the agent's index through one whole round. Does every call use the same one?",
        is_shown_by=signs.moves_the_wrong_agent,
    ),
    Mistake(
        "utility-at-cutoff",
        "`utility` is asked about an unfinished game",
        "At the depth limit the game may still be going on, so it has no payoff yet.",
        "Which method gives an estimate?",
        is_shown_by=signs.asks_for_utility_at_the_limit,
    ),
    Mistake(
        "no-terminal-test",
        "A game that ends early is missed",
        "Only the depth stops your search, so a finished game above the limit is treated as a "
        "choice among no moves.",
        "There are two reasons to stop at a state. Do you test for both?",
        is_shown_by=signs.misses_early_ends,
    ),
    Mistake(
        "value-for-move",
        "The value is returned for the move",
        "Your search finds what the game is worth, but the caller wants the move that gets it.",
        "Which of the root's moves gave it that value?",
        is_shown_by=signs.returns_the_value_for_the_move,
    ),
    Mistake(
        "sentinel-too-small",
        "Your infinity is too small",
        "A large number stands in for infinity, and real values lie beyond it.",
        "The handout gives the range of values. Python has a number that is beyond all of them.",
        is_shown_by=signs.has_a_small_sentinel,
    ),
    Mistake(
        "wrong-return-shape",
        "The answer has the wrong shape",
        "What you return holds a right answer, but not in the form that the caller expects.",
        "Compare your last `return` with the signature in the handout.",
        is_shown_by=signs.has_the_wrong_shape,
    ),
    Mistake(
        "pair-swapped",
        "The pair is the wrong way round",
        "Your search finds the right answer and returns it as `(move, value)`.",
        "Compare your `return` with the signature in the handout.",
        is_shown_by=partial(signs.pair_has_form, "swapped"),
    ),
    Mistake(
        "value-only",
        "The move is missing",
        "Your search returns the right value, but not the move that achieves it.",
        "The caller needs both. Which move gave the root its value?",
        is_shown_by=partial(signs.pair_has_form, "value"),
    ),
    Mistake(
        "move-only",
        "The value is missing",
        "Your search returns a best move, but not what it is worth.",
        "You computed the value in order to choose the move. The caller needs both.",
        is_shown_by=partial(signs.pair_has_form, "move"),
    ),
    Mistake(
        "index-for-move",
        "A position is returned for the move",
        "You return where the best move stands in the list, not the move itself.",
        "The move should be one of the items that `game.actions` gave you.",
        is_shown_by=signs.returns_positions,
    ),
    Mistake(
        "state-for-move",
        "A state is returned for the move",
        "You return a state where the caller wants the move that leads to it.",
        "Your loop has both at hand. Which of them do you keep as the best?",
        is_shown_by=signs.returns_states,
    ),
    Mistake(
        "deep-move-returned",
        "The move comes from deeper in the tree",
        "The move returned is a reply further down, which cannot be played at the root.",
        "A recursive call returns the child's best move. Which move led to that child?",
        is_shown_by=signs.returns_a_deep_move,
    ),
    Mistake(
        "depth-fixed",
        "The search has a depth of its own",
        "Your search always looks the same distance ahead, whatever depth it is given.",
        "Follow the depth that you are given. Does it reach the test that stops the recursion?",
        is_shown_by=signs.has_a_fixed_depth,
    ),
    Mistake(
        "never-prunes",
        "Nothing is pruned",
        "Your answers are right, but every leaf is read, as in plain minimax.",
        "A cut needs three things: bounds that narrow, bounds that reach the children, and a "
        "test that leaves the loop early. Which is missing? In negamax, the bounds must also be "
        "turned to the child's point of view.",
        is_shown_by=signs.never_prunes,
    ),
    # Backing values up.
    Mistake(
        "return-inside-loop",
        "Only the first move is tried",
        "Your search acts as if it returns after one child, before it has seen the others.",
        "Look at how far your `return` is indented. When may a node know its value?",
    ),
    Mistake(
        "last-child-wins",
        "The last move always wins",
        "A node takes the value of the last child that it tried, better or not.",
        "Follow your running best through the loop. Is every child compared with it, inside the "
        "loop, and does it survive from one child to the next?",
    ),
    Mistake(
        "move-not-tracked",
        "The move does not follow the value",
        "The value is right, but the move is simply the last one tried.",
        "The best move should change exactly when the best value does. When does yours change?",
    ),
    Mistake(
        "compare-with-previous",
        "Each move is compared with its neighbour",
        "A child is kept when it beats the one just before it, even if an earlier one was better.",
        "Which of the earlier children does a new child have to beat?",
    ),
    Mistake(
        "same-player-twice",
        "The first player moves twice",
        "The root's children are searched as if the same player were still to move.",
        "After the root makes a move, whose turn is it? Check what the root calls.",
    ),
    Mistake(
        "always-maximise",
        "MIN plays for MAX",
        "Every node takes its largest child, as if the opponent wanted you to win.",
        "Values are always MAX's payoff. Which child does MIN want, and does your code ever "
        "reach that branch?",
    ),
    Mistake(
        "min-max-swapped",
        "MAX and MIN have changed places",
        "MAX nodes take their smallest child and MIN nodes their largest.",
        "Check your test of `game.to_move` against what each branch then does.",
    ),
    Mistake(
        "negamax-sign",
        "A sign is lost",
        "Your values match a negamax search that mixes up whose point of view a value is from.",
        "`utility` is always MAX's payoff, whoever is to move. Whose payoff does each of your "
        "calls return, at a leaf and above it?",
    ),
    Mistake(
        "best-starts-at-zero",
        "The best value starts at zero",
        "A node reports 0 when all of its children are worse than 0.",
        "Before any child is seen, the running best must lose to every possible value.",
    ),
    Mistake(
        "zero-is-falsy",
        "Zero is taken for “nothing yet”",
        "When the best value so far is 0, the next child replaces it even if it is worse.",
        "In Python 0 is false, just as `None` is. How do you test that there is no best yet?",
    ),
    Mistake(
        "truncates-values",
        "Values are rounded",
        "Fractions are cut off or rounded, so different values look alike.",
        "Values need not be whole. Look for a place where you convert one.",
    ),
    Mistake(
        "root-assumed-max",
        "The root is taken to be MAX",
        "Your search maximises at the root even when it is MIN's turn there.",
        "The game can tell you whose turn it is, at the root too.",
    ),
    Mistake(
        "assumes-alternation",
        "Turns are assumed to alternate",
        "Your search changes player at every level, but here a player can move twice running.",
        "The game can tell you whose turn it is in each state.",
    ),
    Mistake(
        "builds-whole-tree",
        "The whole tree is built before it is searched",
        "Your search skips the right leaves, but only after it has made every state. So pruning "
        "saves it next to nothing.",
        "When does your code make a state's children? It should not before the search gets there.",
    ),
    # Pruning.
    Mistake(
        "one-sided-pruning",
        "Only one player prunes",
        "Cuts happen at one player's nodes, and never at the other's.",
        "Put your MAX and MIN cases side by side. Each should narrow one bound and test the other.",
    ),
    Mistake(
        "root-bound-not-passed",
        "Each root move starts from scratch",
        "You prune within each of the root's moves, but what one move secures is not used to "
        "cut the next one short.",
        "The root is a node like any other. What happens to its bound after its first move?",
    ),
    Mistake(
        "no-deep-cutoff",
        "Bounds do not travel far enough",
        "A node is cut by its parent's best value, but not by what was secured higher up.",
        "α is the best that MAX has anywhere on the path from the root, and β the same for MIN. "
        "Can either of yours get looser on the way down?",
    ),
    Mistake(
        "tie-takes-pruned-move",
        "A pruned move is taken for a tie",
        "A child that was cut short returns a bound, not its value. When that bound equals the "
        "best so far, your root switches to it, though it may be far worse.",
        "What do you really know about a child after a cut? When should the best move change?",
    ),
    Mistake(
        "shared-alpha-beta",
        "α and β leak between branches",
        "A bound found inside one branch is still in force after the search has left it.",
        "α and β describe one path from the root. Where do yours live, and who can change them?",
    ),
    Mistake(
        "bounds-swapped",
        "α and β change places",
        "Your search acts as if a call passes β where α belongs, and α where β does.",
        "Compare the order of the arguments in each call with the function's definition.",
    ),
    Mistake(
        "cut-against-own-bound",
        "A node is cut by its own bound",
        "MAX stops as soon as it reaches α, or MIN as soon as it reaches β, so better moves go "
        "unseen.",
        "A node stops when the other player would never let play reach it. Whose bound says so?",
    ),
    Mistake(
        "bound-from-other-bound",
        "One bound is made from the other",
        "A node works out its new β from α, or its new α from β, so its window closes at once.",
        "A bound only ever gets tighter. From which two numbers should each be worked out?",
    ),
    Mistake(
        "returns-wrong-bound",
        "A cut reports the wrong bound",
        "After a cut, the node returns a value that makes it look attractive to its parent.",
        "A node is cut because its parent will not choose it. Does the number you return say that?",
    ),
    Mistake(
        "bad-initial-window",
        "The search starts with a narrow window",
        "The first α and β already rule out values that the game can have.",
        "Before anything is searched, what is each player sure of?",
    ),
    Mistake(
        "root-updates-wrong-bound",
        "The root moves the wrong bound",
        "After each move, the root changes its opponent's bound and not its own.",
        "Which of α and β records what the player at the root is sure of?",
    ),
    Mistake(
        "negamax-window-not-flipped",
        "The window is not turned round",
        "Your search acts like a negamax that negates values for the other player, but does not "
        "turn α and β to that player's point of view.",
        "If your values lie between α and β, between what do your opponent's lie?",
    ),
    # Depth.
    Mistake(
        "depth-off-by-one",
        "The depth is off by one",
        "Your search looks one ply further, or one ply less far, than it was asked to.",
        "At depth 1, the root's children are evaluated. Trace that call by hand.",
    ),
    Mistake(
        "depth-in-rounds",
        "Depth is counted in the wrong unit",
        "Your depth does not fall at the rate that the handout asks for.",
        "Check what one unit of depth means here, and which of your calls lower it.",
    ),
    Mistake(
        "depth-counted-twice",
        "The depth falls too fast",
        "One move uses up two units of depth.",
        "Count the places where depth is lowered between a node and its child.",
    ),
    Mistake(
        "depth-ignored",
        "The depth limit is ignored",
        "Your search goes past the limit, to the end of each small game that it was tried on.",
        "Does the depth change on the way down, and is it tested in every recursive function?",
    ),
    # Chance.
    Mistake(
        "sum-not-average",
        "Outcomes are added, not averaged",
        "Where luck decides, your search adds the outcomes up, so more of them look better.",
        "If every outcome is worth 5, what should they be worth together?",
    ),
    Mistake(
        "ignores-probabilities",
        "Every outcome counts the same",
        "Your search takes a plain mean, though some outcomes are likelier than others.",
        "Each outcome comes with a probability. Where does your code use it?",
    ),
    Mistake(
        "double-normalised",
        "The average is divided twice",
        "Outcomes are weighted by their probabilities, and then also divided by their number.",
        "What do the probabilities add up to already?",
    ),
    Mistake(
        "integer-division",
        "The average is rounded",
        "Your search drops the fraction from an average, so different moves look alike.",
        "An average of whole numbers need not be whole. Look at how you divide or convert it.",
    ),
    Mistake(
        "min-at-chance",
        "Luck is treated as an opponent",
        "Where luck decides, your search expects the worst outcome.",
        "Chance wants nothing. What is a gamble worth in the long run?",
    ),
    Mistake(
        "one-outcome-only",
        "Only one outcome counts",
        "Where luck decides, a single outcome sets the value, and the others are lost.",
        "Follow your total through the loop. Does each outcome add to it, and when do you return?",
    ),
    Mistake(
        "prunes-chance-nodes",
        "Bounds are used across luck",
        "Your search cuts an outcome short, or skips one, because of a bound from higher up.",
        "One bad outcome can be made up for by the next. What does an average need from each?",
    ),
    Mistake(
        "best-move-per-deal",
        "Each deal gets its own best move",
        "Your search picks a best move within each deal, as if it could see the cards first.",
        "One move must serve for all the deals. Which comes first, averaging or choosing?",
    ),
    # Possible only under some settings.
    Mistake(
        "cache-bound-as-exact",
        "A bound is remembered as a value",
        "A state's search was cut short, and its result was used again where more was needed.",
        "A result outside the window says only “at least” or “at most”, even if the cut came "
        "further down. What must your table record, and when may an entry be used?",
    ),
    Mistake(
        "cuts-on-equality",
        "A tie ends the search",
        "Your search cuts when α equals β. That is sound, but this assignment asks you to go on.",
        "Compare each of your tests for a cut with the handout's rule on equality.",
    ),
    Mistake(
        "no-cut-on-equality",
        "A tie does not end the search",
        "Your search goes on when α equals β. That is sound, but this assignment asks for a cut.",
        "Compare each of your tests for a cut with the handout's rule on equality.",
    ),
    Mistake(
        "utility-for-wrong-player",
        "Payoffs are taken for the wrong player",
        "At a leaf, your search asks for the payoff of whoever would move there.",
        "The whole search works with one player's payoffs. Whose, and when do you find that out?",
    ),
    Mistake(
        "ignores-evaluation-function",
        "The agent's evaluation function is not used",
        "At the depth limit your search takes the game's score, and not the value that the agent "
        "was built to use.",
        "An agent can be given any way of judging a state. Which of its attributes holds it?",
    ),
    Mistake(
        "count-wrong-unit",
        "Something else is counted",
        "The number that you report counts what was pruned, but not in the handout's unit.",
        "One cut can skip several moves, and each has a whole subtree. What should it add?",
    ),
)


def worded_for(convention: TreeConvention) -> list[Mistake]:
    """Every mistake, in the convention's own words where it has any."""
    return [
        mistake._replace(
            explanation=convention.explanations.get(mistake.name, mistake.explanation),
            hint=convention.hints.get(mistake.name, mistake.hint),
        )
        for mistake in MISTAKES
    ]
