# shellcheck shell=bash source-path=SCRIPTDIR/..
# What a gateway costs. These share one broker when they run one after another. See methods/relay.md.

source "$HERE/relay/rig.sh"
source "$HERE/relay/peers.sh"
source "$HERE/relay/load.sh"

source "$HERE/relay/requests.sh"
source "$HERE/relay/streams.sh"
source "$HERE/relay/status.sh"
source "$HERE/relay/sockets.sh" # last, so that it finds a heap that the others have grown
