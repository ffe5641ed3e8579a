# Written by infra/generate. Do not edit.
---
apiVersion: "scheduling.k8s.io/v1"
kind: "PriorityClass"
metadata:
  name: "pod-broker-node-helper"
description: "Pod Broker's placeholder and pre-pulling pods, which give way to any\
  \ other."
preemptionPolicy: "Never"
value: -10
