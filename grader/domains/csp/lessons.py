"""What each named mistake in a constraint solver is, and a nudge."""

from grader.core.results import Lesson

LESSONS = {
    "set-changed-while-walked": Lesson(
        "A set is changed while it is being walked",
        "Values are removed from a domain inside the loop that goes through that same domain.",
        "What could the loop go through instead, so that removing a value does not disturb it?",
    ),
    "support-from-every-value": Lesson(
        "Support is asked of every value",
        "A value is removed as soon as one value of the other variable conflicts with it.",
        "How many partners does a value need in order to stay?",
    ),
    "flag-from-last-value": Lesson(
        "The flag tells of one value only",
        "Values are rightly removed, but the result says so only if a certain one was among them.",
        "Once a value has been removed, can a later turn of the loop set the flag back?",
    ),
    "flag-means-something-else": Lesson(
        "The result does not mean what it should",
        "The domains come out right, but the value returned answers some other question, or none.",
        "Read again what `True` stands for here. What is returned on each path out?",
    ),
    "stops-at-first-removal": Lesson(
        "Revising stops after one removal",
        "One unsupported value is removed, and the rest stay.",
        "Is there a `return` or a `break` inside the loop over the values?",
    ),
    "support-carried-over": Lesson(
        "One value's support counts for the next",
        "Once a value has found support, the values after it stay, supported or not.",
        "Where do you set your “found” flag back to false, and how often does that line run?",
    ),
    "values-swapped": Lesson(
        "The two sides of a constraint are mixed up",
        "Each variable's value is tested in the other variable's place.",
        "A constraint need not be symmetric. Which value or index belongs to which variable?",
    ),
    "wrong-domain-pruned": Lesson(
        "The wrong domain is pruned",
        "Values are removed from the second variable of the arc.",
        "Which of the two variables is being made consistent with the other?",
    ),
    "domains-not-changed": Lesson(
        "The domains are left as they were",
        "The caller's domains are the same after the call as before it.",
        "Is it a copy that you prune? Giving a local name a new set changes nothing outside.",
    ),
    "crossing-assumed": Lesson(
        "The two variables are taken to cross",
        "The code fails only when it is given variables that have no square in common.",
        "What does `overlaps` hold for such a pair, and what should be removed then?",
    ),
    "original-domains-read": Lesson(
        "Values that were pruned still count",
        "The answers are right for the problem's first domains, not for the ones that are left.",
        "There are two places from which values can be read. Which one does pruning change?",
    ),
    "arcs-not-queued-again": Lesson(
        "Arcs are not looked at again",
        "Each arc is revised once, though a later removal can take away the support that it found.",
        "When a domain shrinks, whose values may have lost their only support?",
    ),
    "arcs-queued-backwards": Lesson(
        "Arcs are queued in the wrong direction",
        "After a domain shrinks, that same variable is revised again, and its neighbours are not.",
        "`revise` prunes the first variable of an arc. Which variables may now need pruning?",
    ),
    "arcs-one-way": Lesson(
        "Each constraint gives only one arc",
        "The queue starts with one direction of each constraint, so the other is not revised.",
        "Does making x consistent with y do anything for y?",
    ),
    "returns-inside-loop": Lesson(
        "The loop is left while arcs are waiting",
        "Your function returns before its queue is empty, though no domain has run out of values.",
        "Look at how far each `return` is indented. What is the only reason to stop early?",
    ),
    "no-arc-revised": Lesson(
        "No arc is revised",
        "Your function never calls `revise`, and every domain is left as it was.",
        "Print your queue just before the loop. What is in it?",
    ),
    "given-arcs-dropped": Lesson(
        "The given arcs never reach the queue",
        "When arcs are passed in, none is revised.",
        "What does the queue hold when `arcs` is not `None`?",
    ),
    "wipe-out-not-reported": Lesson(
        "An empty domain is not reported",
        "A domain loses its last value, and the result is true all the same.",
        "What should be checked after each revision that removes something?",
    ),
    "arcs-ignored": Lesson(
        "The given arcs are ignored",
        "The queue starts with every arc, whatever is passed in.",
        "When should the queue start with all of the arcs?",
    ),
    "no-arcs-taken-as-all": Lesson(
        "An empty list of arcs is taken for none given",
        "With `arcs=[]` there is nothing to do, but every arc is revised.",
        "`None` and `[]` are both falsy. Which test tells them apart?",
    ),
    "degree-before-size": Lesson(
        "Degree counts for more than the values left",
        "The variable with the most neighbours is chosen, even if another has fewer values.",
        "Which heuristic decides, and which only breaks ties?",
    ),
    "degree-ignored": Lesson(
        "Ties are not broken by degree",
        "The variable chosen has the fewest values, but not always the highest degree among those.",
        "When two domains are the same size, what do you compare next?",
    ),
    "lowest-degree-chosen": Lesson(
        "A tie goes to the lowest degree",
        "Among the variables with the fewest values, the one with the fewest neighbours is chosen.",
        "One key should be small and the other large. Do both sort in the same direction?",
    ),
    "order-reversed": Lesson(
        "The order is reversed",
        "What should come last comes first.",
        "What exactly do you count, and is a small count good or bad?",
    ),
    "assigned-chosen": Lesson(
        "An assigned variable can be chosen",
        "The choice is made among all variables, those that have a value included.",
        "Which variables are still candidates?",
    ),
    "assigned-neighbours-counted": Lesson(
        "Assigned neighbours are counted",
        "Neighbours that already have a value add to the count.",
        "Can this choice still constrain a variable that has been assigned?",
    ),
    "falsy-value-as-unassigned": Lesson(
        "The value 0 is taken for no value",
        "The code goes wrong only where a value is 0, which Python treats as false.",
        "Do you test whether there is a value, or whether the value is true?",
    ),
    "variables-not-ranked": Lesson(
        "The first free variable is taken",
        "Your function returns the first variable that has no value yet, whatever its domain.",
        "Which variable is the likeliest to fail soon? Compare how many values each has left.",
    ),
    "values-not-ordered": Lesson(
        "The values are not ordered",
        "The domain comes back in an order that has nothing to do with the neighbours.",
        "Is the count used as the key of the sort, and is the sorted list the one returned?",
    ),
    "only-equal-values-counted": Lesson(
        "Only equal values are counted as ruled out",
        "A value is charged for each neighbour that has the same value, and for nothing else.",
        "Which of a neighbour's values does the constraint itself forbid?",
    ),
    "neighbours-counted-once": Lesson(
        "Neighbours are counted, not their values",
        "A neighbour adds one to the count, however many values it would lose.",
        "Does the count go on after the first conflict?",
    ),
    "domains-not-restored": Lesson(
        "Domains are not restored on backing up",
        "Values that were pruned for one choice are still gone when the next is tried.",
        "What does inference change, and what puts it back? A copy of a dict shares its sets.",
    ),
    "assignment-not-undone": Lesson(
        "An assignment is not undone",
        "A variable keeps its last value after the search has backed up past it.",
        "When every value of a variable has failed, what does the caller's assignment hold?",
    ),
    "first-value-only": Lesson(
        "A choice is never taken back",
        "When the search fails below a value, it gives up without trying the next.",
        "What should the loop do when the recursive call finds nothing?",
    ),
    "no-inference": Lesson(
        "The search does not look ahead",
        "A dead end is found only on reaching the variable that has no value left.",
        "After each assignment, what could you find out about the neighbours at once?",
    ),
    "length-bounded-on-one-side": Lesson(
        "A word's length is checked on one side only",
        "Words that are too long are kept, or words that are too short.",
        "Which lengths fit a variable?",
    ),
    "only-given-variables-checked": Lesson(
        "Missing variables are not noticed",
        "An assignment counts as complete although some variables are not in it.",
        "Do you go through the assignment's variables, or the crossword's?",
    ),
    "length-not-checked": Lesson(
        "Lengths are not checked",
        "A word of the wrong length is accepted.",
        "An assignment must keep three rules. Which is about one word alone?",
    ),
    "crossings-not-checked": Lesson(
        "Crossings are not checked",
        "Words that disagree where they cross are accepted.",
        "What must hold for each pair of assigned neighbours?",
    ),
    "repeats-allowed": Lesson(
        "A word can be used twice",
        "Two variables may be given the same word.",
        "All the words must differ, whether or not they cross. Where is that checked?",
    ),
    "partial-assignment-refused": Lesson(
        "A partial assignment is refused",
        "An assignment that breaks no rule is called inconsistent because it is unfinished.",
        "The search asks this after every step. What should an unassigned variable count for?",
    ),
}
