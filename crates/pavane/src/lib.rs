//! Exact cover and minimum cover.
