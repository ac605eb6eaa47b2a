//! A search that one can watch.
