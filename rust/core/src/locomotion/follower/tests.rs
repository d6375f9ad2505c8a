//! Tests of the path follower.
