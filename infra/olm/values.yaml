# The chart's values under OLM. They outrank any that are given with --values.

# OLM applies the CRDs, and runs no hooks.
installJob: {enabled: false}
# OLM issues the webhook's certificate.
serviceCa: {provider: none}
