"""A plain script: gloss a passage. Run it with the text as its argument."""

import sys

import swatkit

with swatkit.BlockingEngine(top=3) as engine:
    for result in engine.gloss(sys.argv[1]):
        print(f"{result.target}: {', '.join(each.form for each in result.substitutes)}")
