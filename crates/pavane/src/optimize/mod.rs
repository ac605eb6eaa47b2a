//! Cheapest solutions and minimum covers.
