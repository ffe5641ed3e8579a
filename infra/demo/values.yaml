# The chart's values for a demo on one small machine.
sessionDomain: localhost
gateway: {replicas: 1}
controller: {replicas: 1}
shutdown: {delaySeconds: 0, streamGraceSeconds: 0}
logFormat: text
