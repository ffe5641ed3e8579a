# shellcheck shell=bash
# etcd, the API server, the controller manager and the scheduler.

start_control_plane() {
  daemon etcd etcd --data-dir /var/lib/etcd --unsafe-no-fsync --logger zap \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
    --listen-peer-urls http://127.0.0.1:2380

  local names=IP:$NODE_IP,IP:$API_SERVICE_IP,IP:127.0.0.1,DNS:localhost,DNS:$NODE
  names+=,DNS:kubernetes,DNS:kubernetes.default,DNS:kubernetes.default.svc
  names+=,DNS:kubernetes.default.svc.cluster.local
  certificate ca /CN=kube-sandbox-ca -addext keyUsage=critical,keyCertSign,cRLSign
  signed server /CN=kube-sandbox -addext "subjectAltName=$names" -addext extendedKeyUsage=serverAuth
  signed tokens /CN=service-account-tokens
  identity admin /O=system:masters/CN=admin

  start_api_server

  identity controller-manager /CN=system:kube-controller-manager
  identity scheduler /CN=system:kube-scheduler
  wait_for "the API server" kube get --raw /readyz

  daemon controller-manager kube-controller-manager --kubeconfig "$STATE/controller-manager.kubeconfig" \
    --leader-elect=false --secure-port 0 --use-service-account-credentials \
    --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/tokens.key" \
    --enable-hostpath-provisioner --flex-volume-plugin-dir /var/lib/flex-volume \
    --kube-api-qps 100 --kube-api-burst 200 --feature-gates WatchListClient=false
  daemon scheduler kube-scheduler --kubeconfig "$STATE/scheduler.kubeconfig" \
    --leader-elect=false --secure-port 0

  kube create -f - >/dev/null <<END
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: standard
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: kubernetes.io/host-path
END
}

start_api_server() {
  daemon apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --advertise-address "$NODE_IP" --service-cluster-ip-range "$SERVICE_CIDR" \
    --tls-cert-file "$PKI/server.crt" --tls-private-key-file "$PKI/server.key" \
    --client-ca-file "$PKI/ca.crt" --authorization-mode Node,RBAC \
    --enable-admission-plugins NodeRestriction --allow-privileged \
    --service-account-issuer https://kubernetes.default.svc.cluster.local \
    --service-account-key-file "$PKI/tokens.crt" --service-account-signing-key-file "$PKI/tokens.key" \
    --kubelet-client-certificate "$PKI/admin.crt" --kubelet-client-key "$PKI/admin.key" \
    --kubelet-certificate-authority "$PKI/ca.crt" --kubelet-preferred-address-types InternalIP
}

api_server_is_dead() { [[ $(dead_daemons) == *apiserver* ]]; }

cmd_api_stop() {
  require_up
  # shellcheck disable=SC2016 # expanded by the inner shell
  api_server_is_dead || inside sh -c 'kill -s KILL "$0"' "$(<"$STATE/pids/apiserver")"
  until api_server_is_dead; do sleep 0.1; done
}

cmd_api_start() {
  require_up
  if api_server_is_dead; then
    rm "$STATE/pids/apiserver"
    start_api_server
  fi
  wait_for "the API server" kube get --raw /readyz
}
