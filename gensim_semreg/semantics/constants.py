"""Every tuned number of the regulariser. docs/opposites.md has the formulas that they stand in.

scripts/tune_regulariser.py tunes them, and shows what each is worth.
"""

# Words, by their rank in frequency
HALF_COMMON_RANK = 16_000.0  # a word's commonness is 1 / (1 + rank / this)
FUNCTION_WORDS = 110.0  # above this rank, a dictionary's senses fade: "he" is seldom helium

# Links, whose weights are in units of a listed pair's
SENSE_TEMPERATURE = 0.26  # a link weighs e times as much for each such rise in its plain cosine
DEFINITION_WEIGHT = 0.28  # of a word and a word in its definition
FORM_WEIGHT = 5.0  # of a word and its base, or a listed word that it follows
FORM_TOLERANCE = 0.2  # a form whose plain cosine is this far below the median is an accident
SIMILAR_COSINE = 0.6  # a word that the thesaurus lacks follows the listed words that are so near

# Forces
HOLD = 3.2  # of a word to its anchor, in the units of links
HOLD_GROWTH = 0.3  # the hold grows as this power of the total weight of the word's links
POLAR_RELEASE = 18.0  # how much looser the hold is on a common word that has only antonyms
REPULSION = 7.5  # of random pairs toward cosine 0

# Between the two fits
PLAIN_SHARE = 0.2  # of its plain vector, which is added to each word that has moved
RARITY_ANGLE = 1.35  # radians, by which the rarest words are turned aside from the commonest

# The solver
SWEEPS = 20  # visits to each word in a fit
FIRST_STEP = 3.5  # in units of the step to the mean of a word's partners; it falls toward 0
