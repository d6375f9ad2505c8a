//! Makes the 2D twin of a 3D class, so that it is written once and is still plain Rust.
//!
//! Unlike a declarative macro, it also rewrites doc comments, which are the editor's help.

use proc_macro::{Group, Ident, Literal, TokenStream, TokenTree};

const RENAMES: [(&str, &str); 3] = [("3D", "2D"), ("_3d", "_2d"), ("Vector3", "Vector2")];

/// Gives an item as it is, and again with `3D`, `_3d` and `Vector3` made 2D in its names and strings.
///
/// Within one line of a string or a doc comment, `«a|b»` is `a` in 3D and `b` in 2D.
#[proc_macro_attribute]
pub fn twin(_: TokenStream, item: TokenStream) -> TokenStream {
    [false, true].into_iter().map(|is_2d| rewrite(item.clone(), is_2d)).collect()
}

fn rewrite(tokens: TokenStream, is_2d: bool) -> TokenStream {
    let rewrite_one = |token: TokenTree| {
        let mut new = match &token {
            TokenTree::Group(group) => Group::new(group.delimiter(), rewrite(group.stream(), is_2d)).into(),
            _ if reword(&token.to_string(), is_2d) == token.to_string() => return token,
            TokenTree::Ident(name) => Ident::new(&reword(&name.to_string(), is_2d), name.span()).into(),
            _ => TokenTree::from(reword(&token.to_string(), is_2d).parse::<Literal>().expect("still a literal")),
        };
        new.set_span(token.span());
        new
    };
    tokens.into_iter().map(rewrite_one).collect()
}

fn reword(text: &str, is_2d: bool) -> String {
    let choose = |piece: &str| match piece.split_once('»').and_then(|(pair, rest)| Some((pair.split_once('|')?, rest)))
    {
        Some(((in_3d, in_2d), rest)) => [if is_2d { in_2d } else { in_3d }, rest].concat(),
        None => piece.to_owned(),
    };
    let chosen = text.split('«').map(choose).collect();
    RENAMES.iter().filter(|_| is_2d).fold(chosen, |text, (old, new)| text.replace(old, new))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_twin_gets_its_own_names_and_words() {
        let text = "A Node3D looks along «-Z|+X», to a Vector3«| in pixels». See find_path_3d.";
        assert_eq!(super::reword(text, false), "A Node3D looks along -Z, to a Vector3. See find_path_3d.");
        assert_eq!(super::reword(text, true), "A Node2D looks along +X, to a Vector2 in pixels. See find_path_2d.");
    }
}
