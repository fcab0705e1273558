"""What each named mistake in a search is, and a nudge."""

from grader.core.results import Lesson

LESSONS = {
    "path-reversed": Lesson(
        "The path is backwards",
        "Your actions are the right ones, but they run from the goal to the start.",
        "In which order do you meet the actions when you follow parents from the goal?",
    ),
    "states-for-actions": Lesson(
        "States are returned, not actions",
        "Your answer lists the states along the path, where it should list the actions.",
        "A successor has three parts. Which one do you add to the path?",
    ),
    "one-path-for-all": Lesson(
        "Every node shares one path",
        "Your answer has an action for every state that the search met, on or off the path.",
        "Does each child get a new list, or does it change the list that its siblings hold too?",
    ),
    "path-keeps-dead-ends": Lesson(
        "The path keeps steps that led nowhere",
        "Your answer has an action for every state that the search visited, in that order.",
        "When the search leaves a branch for another, what happens to that branch's actions?",
    ),
    "no-closed-set": Lesson(
        "Nothing remembers what has been expanded",
        "Your search expands a state every time that a path leads to it, even round a cycle.",
        "What do you record about a state, and would two paths to it leave the same record?",
    ),
    "not-checked-when-taken": Lesson(
        "A state that waits twice is expanded twice",
        "You keep expanded states from joining the frontier. But a state can join it twice "
        "before its turn comes, and then both copies are expanded.",
        "When you take a state from the frontier, could it have been expanded in the meantime?",
    ),
    "start-not-marked": Lesson(
        "The start is never marked as seen",
        "Your search expands the start a second time when an edge leads back to it.",
        "States are marked as they join the frontier. How does the start get there?",
    ),
    "start-never-tested": Lesson(
        "The start is never tested",
        "Your search tests each successor for being a goal, but not the state that it starts in.",
        "What should be returned when no move is needed?",
    ),
    "empty-for-no-path": Lesson(
        "No path is reported as an empty path",
        "`[]` says that the start is a goal, and you also return it when no goal can be reached.",
        "What does the handout ask for once the frontier is empty?",
    ),
    "queue-for-stack": Lesson(
        "The search is breadth first",
        "Your search takes the state that has waited longest, where it should take the newest.",
        "At which end of the frontier do you add, and from which end do you take?",
    ),
    "stack-for-queue": Lesson(
        "The search is depth first",
        "Your search takes the newest state, where it should take the one that has waited longest.",
        "At which end of the frontier do you add, and from which end do you take?",
    ),
    "cost-for-steps": Lesson(
        "Costs decide the order",
        "Your search takes the cheapest path first, which makes it uniform-cost search.",
        "Breadth first finds the fewest actions. Should it look at costs at all?",
    ),
    "goal-test-on-meeting": Lesson(
        "The search stops when it first meets a goal",
        "Your search returns as soon as a goal is among the successors, while other states that "
        "come before that goal are still waiting.",
        "At which moment is the path to a state known to be the best one?",
    ),
    "cheaper-path-ignored": Lesson(
        "A cheaper path to a waiting state is ignored",
        "Your search keeps the first path that it finds to each state, whatever comes later.",
        "When a successor has been met before, what do you compare before you drop it?",
    ),
    "dearer-path-replaces": Lesson(
        "A dearer path replaces a cheaper one",
        "Your search keeps the latest path that it finds to a waiting state, even a worse one.",
        "Under what condition do you overwrite a state's parent or its cost?",
    ),
    "last-edge-only": Lesson(
        "Only the last edge's cost counts",
        "Your search ranks a path by its last action, and forgets what the others cost.",
        "The cost that comes with a successor is for one step. What must be added to it?",
    ),
    "steps-for-cost": Lesson(
        "Steps are counted, not costs",
        "Your search ranks a path by how many actions it has.",
        "Where does the cost that comes with each successor enter your priority?",
    ),
    "h-ignored": Lesson(
        "The heuristic is ignored",
        "Your search orders states by their cost so far alone, as uniform-cost search does.",
        "Where does the heuristic that you were passed enter your priority?",
    ),
    "g-ignored": Lesson(
        "The cost so far is ignored",
        "Your search orders states by the heuristic alone, which makes it greedy.",
        "A*'s priority has two parts. Which one is missing?",
    ),
    "g-included": Lesson(
        "The cost so far is counted",
        "Your search orders states by cost plus heuristic, which makes it A*.",
        "What alone does a greedy search look at?",
    ),
    "h-added-into-g": Lesson(
        "Estimates pile up along the path",
        "A child's cost is built on its parent's priority, so it holds every earlier estimate.",
        "Keep the cost so far apart from the priority. Which of them does a child inherit?",
    ),
    "parents-h": Lesson(
        "A child gets its parent's estimate",
        "Your priority for a successor uses the heuristic of the state that was expanded.",
        "Which state do you pass to the heuristic?",
    ),
    "max-of-g-and-h": Lesson(
        "The larger of cost and estimate decides",
        "Your search orders states by the cost so far or by the estimate, whichever is larger.",
        "A path through a state has a part behind it and a part ahead. What does the whole cost?",
    ),
    "h-subtracted": Lesson(
        "The estimate counts the wrong way",
        "Your search takes the estimate away from the cost so far, and so prefers distant states.",
        "Should a larger estimate bring a state's turn sooner, or later?",
    ),
    "h-weighted": Lesson(
        "The heuristic counts for too much",
        "Your search acts as if each estimate were multiplied, or added more than once.",
        "Work out one child's priority by hand. How many times is its estimate in it?",
    ),
    "g-compared-with-f": Lesson(
        "A cost is compared with a priority",
        "When a state is met again, one side of your comparison has the estimate in it and the "
        "other does not.",
        "What do you store for a waiting state, and what do you compare that with?",
    ),
    "never-reopens": Lesson(
        "An expanded state is never reopened",
        "Your search drops a cheaper path to a state that it has expanded already.",
        "This heuristic is not consistent. Is the first path taken to a state still the best?",
    ),
    "does-not-stop-at-goal": Lesson(
        "The search goes on past the goal",
        "Your search works through the whole graph, and only then looks for the goal.",
        "Once a goal is taken from the frontier, can anything that is still waiting beat it?",
    ),
}
