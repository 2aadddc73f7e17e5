//! Pixels in, a reading out.
