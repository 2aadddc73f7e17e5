//! Prints outcomes, for people and for programs.
