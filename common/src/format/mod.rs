//! Boards as text: reading every format that people hold them in, and writing ours.
