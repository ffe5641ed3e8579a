# shellcheck shell=bash
# Packs images and loads them into the node, which has no registry to pull from.

# Writes a one-layer image in the format of `docker save`.
cmd_image_pack() {
  (($# >= 4)) || die "usage: image-pack NAME DIR TAR CMD..."
  local name=$1 rootfs=$2 out=$3 work digest command
  shift 3
  [[ -d $rootfs ]] || die "no such directory: $rootfs"
  work=$(mktemp -d "$ROOT/build.XXXXXX")
  tar --numeric-owner -C "$rootfs" -cf "$work/layer.tar" .
  digest=$(sha256sum "$work/layer.tar" | cut -d' ' -f1)
  command=$(jq -n '$ARGS.positional' --args -- "$@")
  jq -n --arg arch "$(dpkg --print-architecture)" --arg layer "sha256:$digest" --argjson cmd "$command" '{
    architecture: $arch, os: "linux", rootfs: {type: "layers", diff_ids: [$layer]},
    config: {Cmd: $cmd, Env: ["PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]}}' >"$work/config.json"
  jq -n --arg name "$name" \
    '[{Config: "config.json", RepoTags: [$name], Layers: ["layer.tar"]}]' >"$work/manifest.json"
  # Renamed into place, so that an interrupted build never passes for a finished one.
  tar -C "$work" -cf "$out.partial" manifest.json config.json layer.tar
  mv "$out.partial" "$out"
  rm -rf "$work"
}

require_node() {
  require_up
  [[ -e $STATE/pids/containerd ]] || die "this cluster has no node"
}

# Prints each image twice: by name, and by the digest of its configuration.
node_images() { inside ctr --namespace k8s.io images list --quiet; }

cmd_image_import() {
  [[ $# == 1 && -f $1 ]] || die "usage: image-import TAR (an existing file)"
  require_node
  inside ctr --namespace k8s.io images import - <"$1" >&2
}

# An image that was pulled has this name already, and one that was imported does not.
cmd_image_digest() {
  [[ $# == 1 && $1 == *:* ]] || die "usage: image-digest NAME:TAG"
  require_node
  local digest
  digest=$(inside ctr --namespace k8s.io images list | awk -v name="$1" '$1 == name { print $3 }')
  [[ -n $digest ]] || die "the node has no image $1"
  inside ctr --namespace k8s.io images tag --force "$1" "${1%:*}@$digest" >/dev/null
  echo "$digest"
}

# The digest counts as well as the name, so that a rebuilt image replaces the old one.
node_has_image() {
  local archive=$1 name config digest loaded
  read -r name config < <(tar -xOf "$archive" manifest.json | jq -r '.[0] | "\(.RepoTags[0]) \(.Config)"') || return
  digest=$(tar -xOf "$archive" "$config" | sha256sum | cut -d' ' -f1)
  loaded=$(node_images)
  grep -qxF "$name" <<<"$loaded" && grep -qxF "sha256:$digest" <<<"$loaded"
}

cmd_image_load() {
  [[ $# == 1 ]] || die "usage: image-load NAME"
  local archive=$IMAGES/$1.tar
  [[ -f $archive ]] || die "there is no $archive; build it first with image-desktop or image-pack"
  require_node
  node_has_image "$archive" || cmd_image_import "$archive"
}
