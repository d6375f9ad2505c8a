//! Enums whose numbers are stored.

/// Declares a [`crate::base::Numbered`] enum whose first value is the default. Add values only at the end.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$value_doc])* $value,)+
        }

        impl $crate::base::Numbered for $name {
            const ALL: &'static [Self] = &[$(Self::$value),+];
        }

        impl $crate::save::Persist for $name {
            type Saved = u8;

            fn save(&self, _: &mut $crate::save::Writer) -> u8 {
                *self as u8
            }

            fn load(saved: &u8, _: &$crate::save::Reader) -> Option<Self> {
                $crate::base::Numbered::from_number((*saved).into())
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::base::Numbered>::ALL[0]
            }
        }
    };
}
pub(crate) use numbered;
