# shellcheck shell=bash
# Builds the base of the broker's image, since none can be pulled: a Java 25 runtime and the libraries that it links to.

JRE_ARCHIVE=$IMAGES/jre.tar
JRE_VERSION=25
JRE_MODULES=java.se,jdk.charsets,jdk.jfr,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs
# Every security provider, as in Temurin's image. The JDK would seek a missing one in the broker's jars, which is slow.
JRE_MODULES+=,java.smartcardio,jdk.crypto.cryptoki,jdk.security.jgss

# The machine's own if it has one, else conda-forge's.
find_jdk() {
  local release
  for release in "${JAVA_HOME:-/nonexistent}"/release /usr/lib/jvm/*/release; do
    if grep -qs "^JAVA_VERSION=\"${JRE_VERSION}[.\"]" "$release" && [[ -x ${release%/*}/bin/jlink ]]; then
      echo "${release%/*}"
      return
    fi
  done
  micromamba create -y -q -p "$1/jdk" -c conda-forge "openjdk=$JRE_VERSION" >&2
  echo "$1/jdk/lib/jvm"
}

# Takes a root file system and programs.
copy_libraries() {
  local rootfs=$1 library
  shift
  for library in $(ldd "$@" 2>/dev/null | grep -oP '(=> |^\t)\K/\S+(?= \()' | sort -u); do
    if [[ $library == /lib* ]]; then
      install -D "$library" "$rootfs$library"
    elif [[ ! -e $rootfs/opt/java/lib/${library##*/} ]]; then
      install -D "$library" "$rootfs/usr/lib/${library##*/}"
    fi
  done
}

cmd_image_jre() (
  require_installed
  if [[ $JRE_ARCHIVE -nt ${BASH_SOURCE[0]} ]]; then return; fi
  work=$(mktemp -d "$ROOT/build.XXXXXX")
  trap 'rm -rf --one-file-system "$work"' EXIT
  jdk=$(find_jdk "$work")
  rootfs=$work/rootfs
  install -d -m 755 "$rootfs" "$rootfs/opt" "$rootfs/usr/bin"
  install -d -m 1777 "$rootfs/tmp"
  "$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules "$JRE_MODULES" --no-header-files --no-man-pages \
    --generate-cds-archive --output "$rootfs/opt/java" >&2
  ln -s /opt/java/bin/java "$rootfs/usr/bin/java"
  # In the JDK that they came from, they find any libraries that it brings along.
  copy_libraries "$rootfs" "$jdk"/{bin/java,lib/server/libjvm.so,lib/lib{java,net,nio,zip}.so}
  chmod -R a+rX "$rootfs"
  cmd_image_pack localhost/jre:$JRE_VERSION "$rootfs" "$JRE_ARCHIVE" java
  say "wrote $JRE_ARCHIVE"
)
