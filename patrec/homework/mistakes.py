"""The usual mistakes. The names are stable: a class summary counts them."""

NOT_NEGATED = "ω2 not negated"
NO_ONE = "no augmenting 1"
E_ALONE = "e in place of e + |e|"
SIGN_OF_E = "wrong sign of e"
ZERO_PASSES = "zero taken as correct"
SIGN_OF_R = "wrong sign of the correction"
WRONG_CENTRE = "potential centred on the wrong sample"
EVERY_RIVAL = "every rival class penalised"
STOPPED_EARLY = "stopped before a clean round"
HASTY_VERDICT = "not separable from some negative components"
UNWEIGHTED = "unweighted child impurity"
REVERSED = "classes the wrong way round"
COARSE = "rounded too coarsely"

HINTS = {
    NOT_NEGATED: r"Multiply each augmented sample of $\omega_2$ by $-1$, its final 1 included.",
    NO_ONE: "Append a 1 to every sample first. The last weight is then the constant term.",
    E_ALONE: r"$b$ moves by $C[e + \lvert e \rvert]$, not by $Ce$: no margin ever falls.",
    SIGN_OF_E: "The error is $e = Xw - b$, not $b - Xw$.",
    ZERO_PASSES: "A value of exactly 0 puts the sample on the boundary, and needs a correction.",
    SIGN_OF_R: r"A correction raises $d$ at a sample of $\omega_1$ and lowers it at one of"
    r" $\omega_2$. Look at the sign of yours.",
    WRONG_CENTRE: "The new potential is centred on the sample that has just been presented.",
    EVERY_RIVAL: "Only a rival whose $d$ is at least that of the sample's own class loses $Cx$.",
    STOPPED_EARLY: "A correction can undo earlier ones. Go on until every sample passes in turn.",
    HASTY_VERDICT: "Some negative components of $e$ prove nothing. The verdict needs an"
    r" $e \ne 0$ with no positive component at all.",
    UNWEIGHTED: "Weight each child's impurity by its share of the node's samples.",
    REVERSED: r"Every sign is reversed: $d$ must be positive on $\omega_1$.",
    COARSE: "Keep more places, or use fractions: the rounding moved the boundary past a sample.",
}
