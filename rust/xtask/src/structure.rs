//! Checks a crate's structure: its top-level modules form no cycle, and no type is spread over many files.

use crate::files;
use anyhow::{Context, Result, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

const MAX_IMPL_FILES: usize = 2;

/// A path from the crate's root, as its segments.
type ItemPath = Vec<String>;

/// Checks the crate whose root file is in `folder`.
pub fn check(folder: &Path) -> Result<()> {
    let mut structure = Structure::default();
    for file in files::list(folder)?.iter().filter(|file| files::extension(file) == "rs") {
        let text = String::from_utf8(files::read(&folder.join(file))?)?;
        structure.add_file(&file.to_string_lossy().replace('\\', "/"), &text)?;
    }
    let problems = structure.problems();
    ensure!(problems.is_empty(), "in {}:\n{}", folder.display(), problems.join("\n"));
    Ok(())
}

#[derive(Default)]
struct Structure {
    /// For each top-level module, the names at the crate's root that it uses, each with a file that does so.
    uses: BTreeMap<String, BTreeMap<String, String>>,
    types: Vec<ItemPath>,
    /// The path by which each `impl` block names its type, and its file.
    impls: Vec<(ItemPath, String)>,
}

impl Structure {
    fn add_file(&mut self, file: &str, text: &str) -> Result<()> {
        let mut module: ItemPath = file.trim_end_matches(".rs").split('/').map(String::from).collect();
        if file.ends_with("/mod.rs") || matches!(file, "lib.rs" | "main.rs") {
            module.pop();
        }
        let syntax = syn::parse_file(text).with_context(|| format!("cannot parse {file}"))?;
        let tokens: TokenStream = syn::parse_str(text)?;
        let mut paths = Vec::new();
        collect_paths(tokens, &module, &mut paths);
        if let Some(top) = module.first() {
            let uses = self.uses.entry(top.clone()).or_default();
            for used in paths.iter().filter_map(|path| path.first()).filter(|&used| used != top) {
                uses.entry(used.clone()).or_insert_with(|| file.into());
            }
        }
        self.add_items(&syntax.items, &module, &paths, file);
        Ok(())
    }

    /// `paths` are those that the file spells out, among which are its imports.
    fn add_items(&mut self, items: &[syn::Item], module: &[String], paths: &[ItemPath], file: &str) {
        let inside = |name: &syn::Ident| [module, &[name.to_string()]].concat();
        for item in items {
            match item {
                syn::Item::Struct(syn::ItemStruct { ident, .. })
                | syn::Item::Enum(syn::ItemEnum { ident, .. })
                | syn::Item::Union(syn::ItemUnion { ident, .. }) => self.types.push(inside(ident)),
                syn::Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                    self.add_items(items, &inside(ident), paths, file);
                }
                syn::Item::Impl(block) => {
                    let syn::Type::Path(written) = &*block.self_ty else { continue };
                    let written: ItemPath = written.path.segments.iter().map(|part| part.ident.to_string()).collect();
                    let path = match paths.iter().find(|path| path.last() == written.first()) {
                        Some(import) => [import, &written[1..]].concat(),
                        None => written.iter().fold(module.to_vec(), |path, segment| descend(path, segment)),
                    };
                    self.impls.push((path, file.into()));
                }
                _ => {}
            }
        }
    }

    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        let mut reported = BTreeSet::new();
        for cycle in self.uses.keys().filter_map(|module| self.shortest_cycle(module)) {
            if reported.insert(BTreeSet::from_iter(cycle.clone())) {
                let edge =
                    |pair: &[&str]| format!("\n  {} uses {} in {}", pair[0], pair[1], self.uses[pair[0]][pair[1]]);
                let edges: String = cycle.windows(2).map(edge).collect();
                problems.push(format!("the modules form a cycle: {}{edges}", cycle.join(" -> ")));
            }
        }
        let mut files_by_type = BTreeMap::<_, BTreeSet<&str>>::new();
        for (path, file) in &self.impls {
            if let Some(definition) = self.definition_of(path) {
                files_by_type.entry(definition).or_default().insert(file);
            }
        }
        for (path, files) in files_by_type.into_iter().filter(|(_, files)| files.len() > MAX_IMPL_FILES) {
            let files = Vec::from_iter(files).join(", ");
            problems.push(format!("{} has impl blocks in more than {MAX_IMPL_FILES} files: {files}", path.join("::")));
        }
        problems
    }

    /// The modules on the shortest way from `start` back to itself, with `start` at both ends.
    fn shortest_cycle<'a>(&'a self, start: &'a str) -> Option<Vec<&'a str>> {
        let mut visited = BTreeSet::new();
        let mut chains = VecDeque::from([vec![start]]);
        while let Some(chain) = chains.pop_front() {
            for next in self.uses.get(*chain.last()?).into_iter().flat_map(BTreeMap::keys) {
                let longer = [&chain[..], &[next.as_str()]].concat();
                if next == start {
                    return Some(longer);
                }
                if visited.insert(next) {
                    chains.push_back(longer);
                }
            }
        }
        None
    }

    /// A path may go through a re-export, so of the types with its name, the nearest in the module tree is taken.
    fn definition_of(&self, path: &ItemPath) -> Option<&ItemPath> {
        let shared_prefix = |other: &&ItemPath| other.iter().zip(path).take_while(|(a, b)| a == b).count();
        self.types.iter().filter(|other| other.last() == path.last()).max_by_key(shared_prefix)
    }
}

fn descend(mut path: ItemPath, segment: &str) -> ItemPath {
    match segment {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        _ => path.push(segment.into()),
    }
    path
}

/// Finds the paths that start with `crate`, `$crate`, `super` or `self`, in macros too. Comments are not tokens, and
/// doc comments are string literals.
fn collect_paths(tokens: TokenStream, module: &[String], paths: &mut Vec<ItemPath>) {
    let tokens = Vec::from_iter(tokens);
    let mut rest = &tokens[..];
    loop {
        rest = match rest {
            [] => return,
            [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body), rest @ ..]
                if keyword == "mod" =>
            {
                collect_paths(body.stream(), &[module, &[name.to_string()]].concat(), paths);
                rest
            }
            [TokenTree::Ident(start), ..] if start == "crate" || start == "super" || start == "self" => {
                read_path(rest, module.to_vec(), paths)
            }
            [TokenTree::Group(group), rest @ ..] => {
                collect_paths(group.stream(), module, paths);
                rest
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// Reads one path, or a tree of them in braces, that continues `prefix`. Returns the tokens after it.
fn read_path<'a>(tokens: &'a [TokenTree], prefix: ItemPath, paths: &mut Vec<ItemPath>) -> &'a [TokenTree] {
    let is_punct = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
    match tokens {
        [TokenTree::Ident(name), a, b, rest @ ..] if is_punct(a, ':') && is_punct(b, ':') => {
            read_path(rest, descend(prefix, &name.to_string()), paths)
        }
        [TokenTree::Ident(name), rest @ ..] => {
            paths.push(descend(prefix, &name.to_string()));
            rest
        }
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
            for branch in Vec::from_iter(group.stream()).split(|token| is_punct(token, ',')) {
                read_path(branch, prefix.clone(), paths);
            }
            rest
        }
        _ => {
            paths.push(prefix);
            tokens
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(files: &[(&str, &str)]) -> Vec<String> {
        let mut structure = Structure::default();
        for (file, text) in files {
            structure.add_file(file, text).expect("the file parses");
        }
        structure.problems()
    }

    #[test]
    fn a_cycle_is_named_with_a_file_for_each_edge() {
        let files = [("a/x.rs", "use crate::b::B;"), ("b.rs", "use crate::c;"), ("c/mod.rs", "use crate::a::*;")];
        let expected = "the modules form a cycle: a -> b -> c -> a\n  a uses b in a/x.rs\n  b uses c in b.rs\n  c uses a in c/mod.rs";
        assert_eq!(problems(&files), [expected]);
    }

    #[test]
    fn every_way_of_naming_a_module_is_an_edge() {
        for file in [
            ("a.rs", "use crate::{c, b::B};"),
            ("a.rs", "use crate::{c::{C, D}, b::{self as other}};"),
            ("a.rs", "fn f() { crate::b::g::<u8>(); }"),
            ("a.rs", "macro_rules! m { () => { $crate::b::g() }; }"),
            ("a/mod.rs", "use super::b;"),
            ("a/x.rs", "use super::super::b::B;"),
            ("a.rs", "mod tests { use super::super::b::B; }"),
        ] {
            assert_eq!(problems(&[file, ("b.rs", "use crate::a;")]).len(), 1, "{file:?}");
        }
    }

    #[test]
    fn comments_strings_and_paths_inside_a_module_are_not_edges() {
        for file in [
            ("a.rs", "//! [`crate::b`]\n// crate::b\n/// [`crate::b::B`]\nconst S: &str = \"crate::b\";"),
            ("a/x.rs", "use super::b; use crate::{a::b, c::b};"),
            ("a.rs", "mod tests { use super::b; }"),
            ("a.rs", "pub(crate) fn b() {} pub(super) struct B;"),
            ("lib.rs", "mod a; mod b; use crate::b::B;"),
        ] {
            assert_eq!(problems(&[file, ("b.rs", "use crate::a;")]), [""; 0], "{file:?}");
        }
    }

    #[test]
    fn a_type_may_have_impl_blocks_in_two_files_but_not_three() {
        let files = [
            ("a/x.rs", "pub struct T; impl T {} impl Drop for T {}"),
            ("a/y.rs", "use super::T; impl T {}"),
            ("b.rs", "impl Clone for crate::a::T {}"),
        ];
        assert_eq!(problems(&files[..2]), [""; 0]);
        assert_eq!(problems(&files), ["a::x::T has impl blocks in more than 2 files: a/x.rs, a/y.rs, b.rs"]);
    }

    #[test]
    fn types_that_share_a_name_are_counted_apart() {
        let files = ["a.rs", "b.rs", "c.rs"].map(|file| (file, "struct T; impl T {} impl Trait for f32 {}"));
        assert_eq!(problems(&files), [""; 0]);
    }
}
