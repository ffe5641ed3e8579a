# shellcheck shell=bash
# Builds the image of apps/desktop without Docker, from the files that its Dockerfile uses.

DESKTOP_SOURCES=$(readlink -m "$HERE/../../apps/desktop")
DESKTOP_ARCHIVE=$IMAGES/desktop.tar

desktop_image_is_current() {
  [[ -f $DESKTOP_ARCHIVE && -z $(find "$DESKTOP_SOURCES" "${BASH_SOURCE[0]}" -type f \
    ! -name app.yaml ! -name Dockerfile ! -name '*.md' -newer "$DESKTOP_ARCHIVE") ]]
}

cmd_image_desktop() (
  require_installed
  if desktop_image_is_current; then return; fi
  apt_install mmdebstrap
  say "building localhost/desktop:1, which takes a minute or two"
  work=$(mktemp -d "$ROOT/build.XXXXXX")
  trap 'rm -rf --one-file-system "$work"' EXIT
  # shellcheck disable=SC2016 # expanded by the hook's shell
  FURNISH=$DESKTOP_SOURCES/furnish unshare --mount mmdebstrap --quiet --variant=essential \
    --include="$(paste -sd, "$DESKTOP_SOURCES/packages.txt")" \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook='"$FURNISH" "$1"' bookworm "$work/rootfs"
  cmd_image_pack localhost/desktop:1 "$work/rootfs" "$DESKTOP_ARCHIVE" desktop
  say "wrote $DESKTOP_ARCHIVE"
)
