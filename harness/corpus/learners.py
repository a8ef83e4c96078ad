"""Made-up learners of English, and the essays that they write.

Each first language has likelier slips and favourite subjects. Slips carry over to any prompt and subjects do not, so a
system that leans on subjects does worse on unseen prompts. The languages are fictional: the slips describe nobody.
"""

import re
from dataclasses import dataclass
from random import Random

LANGUAGES = {"AVA": "Avalic", "BOR": "Borean", "CAL": "Caldish", "DOR": "Dorvan", "ELM": "Elmic", "FEN": "Fennish"}

# Prompt -> twelve subjects, of which each language favours two.
PROMPTS = {
    "city": "market harbour library tram bridge square museum stadium park tower theatre station",
    "food": "soup bread curry cheese salad pie fish rice stew cake sauce pancake",
    "school": "lesson teacher exam classroom timetable project lecture textbook uniform laboratory essay playground",
    "travel": "island mountain ferry hotel desert river village airport forest beach valley castle",
    "work": "office factory meeting salary manager workshop contract shift interview warehouse career deadline",
    "health": "doctor diet clinic medicine exercise hospital dentist vaccine gym nurse pharmacy illness",
    "media": "newspaper radio film website podcast cartoon magazine advert camera novel concert series",
}

_SENTENCES = (
    "I think that the {noun} is very {adjective} for {people}.",
    "When I was a child, I {past} the {noun} with my {relative}.",
    "My {relative} {present} the {noun} because it is {adjective}.",
    "However, there are many problems with the {noun} in my country.",
    "For example, {people} often talk about the {noun} at the weekend.",
    "Last year we {past} a {noun} which was really {adjective}.",
    "It is important to have a good {noun}, but it depends on the {noun}.",
    "In my opinion, {people} should spend more time on the {noun}.",
    "Everybody {present} a {noun} that is {adjective} and {adjective}.",
    "I do not believe that a {noun} is better than a {noun}.",
    "Finally, I would like to say that the {noun} has changed my life.",
    "Some {people} are interested in the {noun}, and they are usually happy.",
)
_WORDS = {
    "adjective": "useful beautiful difficult different expensive comfortable necessary popular boring wonderful",
    "people": "students parents children friends neighbours people",
    "relative": "mother father sister brother uncle grandmother",
    "past": "discussed remembered enjoyed described noticed liked",
    "present": "likes needs wants prefers remembers knows",
}

# Pattern -> what a learner writes in its place.
_SLIPS = (
    (r"\bthe ", ""),
    (r"\bis ", ""),
    (r"\b(like|need|want|prefer|remember|know)s\b", r"\1"),
    (r"\bvery\b|\breally\b", "so much"),
    (r"([b-df-np-z])\1", r"\1"),
    (r"\b(discuss|remember|enjoy)ed\b", r"was \1ing"),
    (r"\b(on|at|in) the\b", "to the"),
    (r", ", " , "),
    (r"\bI\b", "i"),
    (r"ful\b", "full"),
    (r"\bwith\b", "whit"),
    (r"\ba ", "one "),
    (r"\bthat\b|\bwhich\b", "what"),
    (r"\bare\b", "is"),
    (r"\b(student|parent|friend|neighbour|problem)s\b", r"\1"),
    (r"\bmy\b", "the my"),
    (r"\bbecause\b|\bbut\b", "becouse"),
    (r"\band\b", "and also"),
)


@dataclass(frozen=True)
class Learner:
    """A writer, with the chance of making each slip in a sentence."""

    language: str
    level: str
    habits: tuple[float, ...]


def invent_learner(language: str, chance: Random) -> Learner:
    """A learner with most of the language's slips, and a few of their own. Neighbouring languages share some."""
    level, rate = chance.choice([("low", 0.75), ("medium", 0.55), ("high", 0.3)])
    first = 3 * list(LANGUAGES).index(language)
    typical = {(first + step) % len(_SLIPS) for step in range(5)}
    habits = [rate if chance.random() < (0.8 if slip in typical else 0.1) else 0.02 for slip in range(len(_SLIPS))]
    return Learner(language, level, tuple(habits))


def write_essay(learner: Learner, prompt: str, chance: Random) -> str:
    """A few sentences on a prompt."""
    subjects = PROMPTS[prompt].split()
    favourites = subjects[list(LANGUAGES).index(learner.language) :: len(LANGUAGES)]

    def word(slot: re.Match[str]) -> str:
        if slot[1] == "noun":
            return chance.choice(favourites if chance.random() < 0.3 else subjects)
        return chance.choice(_WORDS[slot[1]].split())

    sentences = []
    for template in chance.sample(_SENTENCES, chance.randint(5, 8)):
        sentence = re.sub(r"\ba (?=[aeio])", "an ", re.sub(r"\{(\w+)\}", word, template))
        for (pattern, slip), habit in zip(_SLIPS, learner.habits, strict=True):
            if chance.random() < habit:
                sentence = re.sub(pattern, slip, sentence, count=1)
        sentences.append(sentence)
    return " ".join(sentences)
