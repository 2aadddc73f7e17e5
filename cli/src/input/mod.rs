//! Turns what the user names (files, folders, pictures, pages, `-`) into jobs.
