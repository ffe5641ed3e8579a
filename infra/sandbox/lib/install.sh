# shellcheck shell=bash
# Installs the cluster's programs and the two images that every cluster starts with.

PACKAGES=(containerd runc iptables iproute2 busybox-static catatonit openssl)

cmd_install() {
  apt_install "${PACKAGES[@]}"
  mkdir -p "$IMAGES"
  if [[ ! -e $TOOLS/.complete-$KUBE_VERSION ]]; then
    command -v micromamba >/dev/null || die "micromamba is not on PATH"
    rm -rf "$TOOLS"
    micromamba create -y -q -p "$TOOLS" -c conda-forge \
      kubernetes-{server,node,client}="$KUBE_VERSION" etcd cni-plugins coredns jq
    touch "$TOOLS/.complete-$KUBE_VERSION"
  fi
  if [[ ! -x $TOOLS/bin/helm ]]; then
    micromamba create -y -q -p "$TOOLS/helm" -c conda-forge "kubernetes-helm=$HELM_VERSION"
    ln -sf ../helm/bin/helm "$TOOLS/bin/helm"
  fi
  build_base_images
  say "installed in $ROOT"
}

build_base_images() {
  local work applet
  work=$(mktemp -d "$ROOT/build.XXXXXX")
  install -D /usr/bin/catatonit "$work/pause/pause"
  cmd_image_pack localhost/pause:1 "$work/pause" "$IMAGES/pause.tar" /pause -P

  install -D /bin/busybox "$work/busybox/bin/busybox"
  for applet in $(/bin/busybox --list); do
    [[ $applet == busybox ]] || ln -s busybox "$work/busybox/bin/$applet"
  done
  install -d -m 1777 "$work/busybox/tmp"
  install -d "$work/busybox/etc"
  echo 'root:x:0:0::/:/bin/sh' >"$work/busybox/etc/passwd"
  cmd_image_pack localhost/busybox:1 "$work/busybox" "$IMAGES/busybox.tar" /bin/sh
  rm -rf "$work"
}

is_installed() {
  [[ -e $TOOLS/.complete-$KUBE_VERSION && -x $TOOLS/bin/helm && -e $IMAGES/busybox.tar &&
    -z $(missing_packages "${PACKAGES[@]}") ]]
}

require_installed() { is_installed || die "run 'kube-sandbox install' first"; }

cmd_installed() { ((EUID == 0)) && root_is_usable && has_cgroup_v1 && is_installed; }
