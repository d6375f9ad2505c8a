//! Lets two kinds of engine value be stored with an agent, which a script on any thread may use.

use godot::prelude::*;

/// A `Variant` or a `Gd<RefCounted>` that may move between threads. With any other `T` it is neither `Send` nor `Sync`.
#[derive(Clone, Debug, Default)]
pub struct Sendable<T>(pub T);

// SAFETY: a `Variant` has no thread affinity. It holds plain data, an object's id, or a pointer with an atomic
// reference count, so any thread may copy or drop it. Wary reaches the container or object behind it only for a
// script on the calling thread, and Godot makes that script responsible for not sharing it unsafely.
unsafe impl Send for Sendable<Variant> {}

// SAFETY: as above, and no method writes to the `Variant` itself through a shared reference.
unsafe impl Sync for Sendable<Variant> {}

// SAFETY: the count is atomic and keeps the object alive, so no other thread can free it, as one could a `Node`.
// It is not `Sync`, because a `Gd` caches a pointer in a `Cell`.
unsafe impl Send for Sendable<Gd<RefCounted>> {}
