"""Published recall on the whole test sets: the task papers', the SWAT paper's, and WSD2's."""

from swatkit.scoring.keys import Gold

Figures = dict[str, dict[str, float]]  # by measure, then by system
TASK_2: Figures = {
    "best": {"UBA-T": 27.15, "DICT": 24.34, "SWAT-E": 21.46, "SWAT-S": 18.87, "DICTCORP": 15.09},
    "distinct oot": {
        "UBA-W": 52.75,
        "SWAT-S": 46.7,
        "DICT": 44.04,
        "DICTCORP": 42.65,
        "SWAT-E": 36.3,
    },
}
TASK_3_BEST = {  # the highest, and the task's baseline
    "es": (23.90, 18.36),
    "fr": (25.66, 20.71),
    "it": (21.65, 14.03),
    "nl": (20.19, 15.69),
    "de": (19.06, 13.16),
}


def published_for(gold: Gold, language: str) -> tuple[str, Figures]:
    """The task whose gold has this one's form, and its figures."""
    if gold.has_languages and language in TASK_3_BEST:
        best = dict(zip(("Highest published", "Baseline"), TASK_3_BEST[language], strict=True))
        return f"SemEval-2010 Task 3, {language}", {"best": best}
    return ("SemEval-2010 Task 2", TASK_2) if language == "es" else ("", {})
