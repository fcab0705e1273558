"""Whether each node and number in a finding's words is in its picture of a tree or a graph."""

import html
import re
from itertools import pairwise

from grader.figures.pictures import picture_html

_NUMBER = r"(?<![\w+.])-?(?:∞|inf\b|\d+(?:\.\d+)?(?:e[-+]\d+)?)"
_NODE = r"\b(?!A [a-z]{4})(?:[A-Z]{1,2}|[A-Z]\d+)\b(?:\+\d+)?"
# Numbers that count things, and so are not labels. A state prints with the number of its game.
_COUNTS = (
    r"depth \d+(?= looks|\.$)|\d+ (agents|moves ahead|more|expansions)|It pruned \d.*|"
    r"The states that it was given.*|This (is the )?position .*|Your function answers for MIN.*|"
    r"Your variables held.*|It visited \d.*|\d moves? below|"
    r"not shown: \d+|(step|Item|of game) \d+|`getScore` says 0|\d (steps?|nodes?)\b"
)


def numbers_in(text):
    return {round(float(n.replace("∞", "inf")), 3) for n in re.findall(_NUMBER, text)}


def labels_of(markup):
    """For each node of the first drawing, by its name, all that is written at it."""
    labels = {}
    tree = next((each for each in markup.split("</svg>") if " data-node=" in each), "")
    for group in tree.split(" data-node=")[1:]:
        texts = [html.unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)", group)]
        # A box has its value in it, and its name under it.
        under_a_box = re.search(r'class="value".*<text class="name"[^>]*>([^ <]+)', group)
        labels[under_a_box[1] if under_a_box else texts[0]] = " ".join(texts)
    return labels


def disagreements(finding):
    markup, data = picture_html(finding.picture), finding.picture.data
    labels, own = labels_of(markup), data["searches"][0]
    beside = re.findall(r'<text[^>]*>([^<]*)|<span class="aside[^>]*>(.*)', markup)
    shown = numbers_in(html.unescape(" ".join(map("".join, beside))))
    costs = {(source, to): float(cost) for source, to, cost in data.get("edges", ())}
    for search in data["searches"] if costs else ():
        shown.add(round(sum(costs[edge] for edge in pairwise(search["route"])), 3))

    ending = own["steps"][-1]["text"]
    sentences = [step["text"] for step in own["steps"][:-1] if step.get("wrong")][:1]
    # Of a call that never returned, the words tell of its exception or its limit.
    if ending.startswith("Return"):
        sentences += [finding.problem, *finding.evidence]
    for sentence in sentences:
        if returned := re.search(r"(?:It|and) returned `([^`]*)`\.", sentence):
            sentence = sentence.replace(returned[0], "")
            if not all(word in ending for word in re.findall(r"[\w.]+", returned[1])):
                yield f"{returned[1]} is not in {ending}"
        sentence = re.sub(_COUNTS, "", sentence)
        for name in set(re.findall(_NODE, sentence)) - set(labels):
            yield f"{name} is not drawn: {sentence}"
        for number in numbers_in(sentence) - shown:
            yield f"{number} is not shown: {sentence}"
        for name, number in re.findall(rf"({_NODE}) \(({_NUMBER})\)", sentence):
            if not numbers_in(number) <= numbers_in(labels.get(name, "")):
                yield f"{number} is not at {name}: {sentence}"


def disagreements_in(result):
    findings = (fault.finding for task in result.tasks for fault in task.faults)
    drawn = [f for f in findings if f.picture and f.picture.painter in ("tree", "graph")]
    return [each for finding in drawn for each in disagreements(finding)]
