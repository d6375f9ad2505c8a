//! Wary for Godot.
