# shellcheck shell=bash
# The sandbox's folders, versions and addresses.
# shellcheck disable=SC2034 # read by the other files of lib/

ROOT=$(readlink -m "${KUBE_SANDBOX_DIR:-/var/tmp/kube-sandbox}")
TOOLS=$ROOT/tools   # made by install, kept by down
IMAGES=$ROOT/images # made by install, kept by down
STATE=$ROOT/state   # made by up, removed by down
PKI=$STATE/pki

KUBE_VERSION=1.34.3
HELM_VERSION=4.2.0
NODE=sandbox
NODE_IP=10.244.0.1 # also the pods' gateway and name server
POD_CIDR=10.244.0.0/22
SERVICE_CIDR=10.96.0.0/16
API_SERVICE_IP=10.96.0.1

CALLER_PATH=$PATH
export PATH=$TOOLS/bin:/usr/sbin:/usr/bin:/sbin:/bin:$PATH
export KUBE_SANDBOX_DIR=$ROOT KUBECONFIG=$STATE/admin.kubeconfig KUBECACHEDIR=$STATE/kubectl-cache

# The node mounts its own folders over these, which would hide the sandbox's files from it.
root_is_usable() {
  case $ROOT/ in
    // | /tmp/* | /run/* | /var/lib/* | /var/log/* | *[[:space:]]*) return 1 ;;
  esac
}
