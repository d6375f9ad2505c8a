//! Enemy and stealth AI, with no engine in it.
