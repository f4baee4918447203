#!/bin/sh
# Adds the bundle in this folder to the current user's application menu.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
escaped=$(printf '%s' "$folder" | sed 's/[&|\\]/\\&/g')
sed "s|@FOLDER@|$escaped|" "$folder/sigapp.desktop" >"$menu/sigapp.desktop"
echo "Added $menu/sigapp.desktop"
