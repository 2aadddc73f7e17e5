//! Checks a proof that a board has no shorter solution.
