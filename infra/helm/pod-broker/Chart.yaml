apiVersion: v2
name: pod-broker
description: Streams apps from Kubernetes pods to the browser, one pod for each user.
type: application
version: 0.1.0
appVersion: 0.1.0
# The suffix admits versions such as 1.33.2-gke.1.
kubeVersion: ">=1.30.0-0"
keywords: [desktop, notebook, streaming, serverless]
annotations:
  licenses: Apache-2.0
