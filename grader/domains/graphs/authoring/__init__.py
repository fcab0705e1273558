"""Cases, models and the handout's rules. None of this reaches a student."""
