# shellcheck shell=bash
# The one node: container runtime, kubelet, Services, DNS and volumes.

start_node() {
  start_containerd
  start_kubelet
  start_service_network
  start_volume_opener
  wait_for "the node" node_is_ready
  wait_for "Services and DNS" inside kubectl --server https://kubernetes.default.svc.cluster.local \
    --request-timeout=2s get --raw /readyz
}

start_containerd() {
  mkdir "$STATE/cni"
  cat >"$STATE/cni/10-sandbox.conflist" <<END
{"cniVersion": "1.0.0", "name": "sandbox", "plugins": [
  {"type": "bridge", "bridge": "cni0", "hairpinMode": true,
   "ipam": {"type": "host-local", "ranges": [[{"subnet": "$POD_CIDR", "gateway": "$NODE_IP"}]],
            "routes": [{"dst": "$SERVICE_CIDR", "gw": "$NODE_IP"}]}}]}
END
  cat >"$STATE/containerd.toml" <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true # lowering the score needs CAP_SYS_RESOURCE
  disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
  bin_dir = "$TOOLS/lib/cni"
  conf_dir = "$STATE/cni"
END
  daemon containerd containerd --config "$STATE/containerd.toml"
  wait_for containerd inside ctr version
  cmd_image_import "$IMAGES/pause.tar" 2>>"$STATE/log/import.log"
  cmd_image_import "$IMAGES/busybox.tar" 2>>"$STATE/log/import.log"
}

start_kubelet() {
  identity kubelet "/O=system:nodes/CN=system:node:$NODE"
  cat >"$STATE/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
oomScoreAdj: 0
maxOpenFiles: $(ulimit -Hn)
cgroupDriver: cgroupfs
failSwapOn: false
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: "$PKI/ca.crt"}}
tlsCertFile: "$PKI/server.crt"
tlsPrivateKeyFile: "$PKI/server.key"
clusterDomain: cluster.local
clusterDNS: [$NODE_IP]
resolvConf: ""
volumePluginDir: /var/lib/flex-volume
maxPods: 250
imageGCHighThresholdPercent: 100 # a collected image could not be pulled again
evictionHard: {memory.available: 100Mi}
END
  daemon kubelet kubelet --config "$STATE/kubelet.yaml" --kubeconfig "$STATE/kubelet.kubeconfig" \
    --node-ip "$NODE_IP"
}

start_service_network() {
  identity proxy /CN=system:kube-proxy
  daemon proxy kube-proxy --kubeconfig "$STATE/proxy.kubeconfig" --proxy-mode iptables \
    --cluster-cidr "$POD_CIDR" --oom-score-adj 0 --conntrack-max-per-core 0 \
    --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0

  cat >"$STATE/Corefile" <<END
.:53 {
  bind $NODE_IP
  errors
  kubernetes cluster.local in-addr.arpa {
    kubeconfig $KUBECONFIG sandbox
    pods insecure
  }
}
END
  daemon coredns coredns -conf "$STATE/Corefile"
}

# The provisioner makes directories that only root can use, and fsGroup does not
# apply to hostPath volumes, so open each new one to every user.
start_volume_opener() {
  # shellcheck disable=SC2016 # expanded by the inner shell
  daemon volumes bash -c 'while sleep 0.2; do
    kubectl get pv --watch --no-headers -o custom-columns=:.spec.hostPath.path | while read -r dir; do
      if [[ $dir =~ ^/tmp/hostpath_pv/[0-9a-f-]+$ && -d $dir ]]; then chmod 777 "$dir"; fi
    done
  done'
}

node_is_ready() {
  kube get node "$NODE" -o json | jq -e '(.spec.taints // []) == [] and
    any(.status.conditions[]; .type == "Ready" and .status == "True")'
}
