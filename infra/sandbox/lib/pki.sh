# shellcheck shell=bash
# The cluster's certificates and kubeconfigs.

# certificate NAME SUBJECT [OPENSSL_OPTION...]
certificate() {
  local name=$1 subject=$2
  shift 2
  openssl req -x509 -newkey rsa:2048 -nodes -days 365 -subj "$subject" \
    -keyout "$PKI/$name.key" -out "$PKI/$name.crt" "$@" 2>"$PKI/openssl.log" ||
    die "openssl: $(tail -n 3 "$PKI/openssl.log")"
}

signed() {
  certificate "$@" -CA "$PKI/ca.crt" -CAkey "$PKI/ca.key" -addext basicConstraints=CA:FALSE
}

# identity NAME SUBJECT: a client certificate and NAME.kubeconfig.
identity() {
  signed "$1" "$2" -addext extendedKeyUsage=clientAuth
  cat >"$STATE/$1.kubeconfig" <<END
apiVersion: v1
kind: Config
current-context: sandbox
contexts:
- name: sandbox
  context: {cluster: sandbox, user: $1, namespace: default}
clusters:
- name: sandbox
  cluster:
    server: https://$NODE_IP:6443
    certificate-authority-data: $(base64 -w0 "$PKI/ca.crt")
users:
- name: $1
  user:
    client-certificate-data: $(base64 -w0 "$PKI/$1.crt")
    client-key-data: $(base64 -w0 "$PKI/$1.key")
END
}
