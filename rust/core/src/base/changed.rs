//! Change detection.

/// A dirty flag. A component marks its own changes, so that its callers need not know what depends on them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Changed(bool);

impl Changed {
    pub fn mark(&mut self) {
        self.0 = true;
    }

    /// Whether it was marked since the last call.
    pub fn take(&mut self) -> bool {
        std::mem::take(&mut self.0)
    }
}
