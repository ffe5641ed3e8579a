# What `podbroker install` applies besides the CRDs. A test holds the two equal.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: pod-broker-node-helper}
description: Pod Broker's placeholder and pre-pulling pods, which give way to any other.
value: -10
preemptionPolicy: Never
