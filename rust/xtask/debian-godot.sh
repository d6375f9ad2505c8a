#!/usr/bin/env bash
# Unpacks Debian's Godot 4 (editor, export templates, software OpenGL) into FOLDER,
# leaving the editor at FOLDER/bin/godot. Debian 12 and 13 ship only Godot 3, so the packages come from a
# newer suite together with their own libc; nothing is installed system-wide.
#
#   debian-godot.sh FOLDER
set -euo pipefail

suite=${GODOT_DEBIAN_SUITE:-forky}
root=${1:?usage: debian-godot.sh FOLDER}
packages=(godot godot-template-debug godot-template-release libgl1 libglx-mesa0 libgl1-mesa-dri libegl1)

[[ -e $root/.complete ]] && exit
echo "Unpacking Godot from Debian $suite into $root" >&2

# The machine's own Debian mirror: the first source that is not the security archive.
mirror=$(cat /etc/apt/sources.list /etc/apt/sources.list.d/{debian.sources,*.sources,*.list} 2>/dev/null |
  grep -v '^[[:space:]]*#' | grep -oE '[a-z+]+://[^ ]+/debian(/|\.list)?( |$)' | head -n 1 || true)
[[ -n $mirror ]] || { echo "debian-godot.sh: no Debian mirror in apt's sources" >&2; exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache/archives/partial} "$root"/{sysroot,bin}
root=$(realpath "$root")
: >"$work/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$work/sources.list"
apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=-
  -o "Dir::State::lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache"
  -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true -o Acquire::Retries=3)
"${apt[@]}" update >&2
"${apt[@]}" install -y --download-only --no-install-recommends "${packages[@]}" patchelf >&2
for deb in "$work"/cache/archives/*.deb; do dpkg -x "$deb" "$root/sysroot"; done

# Point each binary at the private libc. A wrapper around the loader would not do: the editor
# starts games by re-running its own executable path.
lib=$(dirname "$(find "$root/sysroot/usr/lib" -name libc.so.6 | head -n 1)")
loader=$(find "$lib" -maxdepth 1 -name 'ld-linux*.so.*' | head -n 1)
patchelf() { "$loader" --library-path "$lib" "$root/sysroot/usr/bin/patchelf" "$@"; }
for library in "$lib"/libpulse.so.0 "$lib"/libLLVM.so.*; do
  patchelf --remove-rpath "$library" # a library's own search path would hide the editor's
done
for name in godot godot-template-debug godot-template-release; do
  binary=$root/sysroot/usr/bin/$name
  patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$lib:$lib/pulseaudio" "$binary"
  ln -sf "$binary" "$root/bin/$name"
done

"$root/bin/godot" --headless --version >&2
touch "$root/.complete"
