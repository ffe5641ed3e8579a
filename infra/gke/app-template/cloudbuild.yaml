# For an app's own repository, beside its Dockerfile and app.yaml. It validates, builds and registers the app:
#
#   gcloud beta builds submit --substitutions=_REGION=europe-west4,_IMAGE=my-app
#
# app.yaml needs a defaultRepo to be valid. Any will do, as the image that is built takes its place.

substitutions:
  _REGION: ""
  _IMAGE: "" # the image's name in the registry
  _APP_FILE: app.yaml
  _NAMESPACE: pod-broker-system

steps:
  - id: validate
    name: ${_REGION}-docker.pkg.dev/${PROJECT_ID}/pod-broker/broker:current
    args: [validate, "${_APP_FILE}"]

  - id: build
    name: gcr.io/cloud-builders/docker
    args: [build, --tag, "${_REGION}-docker.pkg.dev/${PROJECT_ID}/pod-broker-apps/${_IMAGE}:${BUILD_ID}", .]

  # Not by `images`, which pushes only after the last step.
  - id: push
    name: gcr.io/cloud-builders/docker
    args: [push, "${_REGION}-docker.pkg.dev/${PROJECT_ID}/pod-broker-apps/${_IMAGE}:${BUILD_ID}"]

  - id: register
    name: gcr.io/google.com/cloudsdktool/google-cloud-cli:latest # the variant that has kubectl
    env:
      - REGION=${_REGION}
      - NAMESPACE=${_NAMESPACE}
      - APP_FILE=${_APP_FILE}
      - REPOSITORY=${_REGION}-docker.pkg.dev/${PROJECT_ID}/pod-broker-apps/${_IMAGE}
      - TAG=${BUILD_ID}
    script: |
      #!/usr/bin/env bash
      set -euo pipefail
      gcloud container clusters get-credentials pod-broker --location "$REGION" --dns-endpoint
      kubectl patch --local --filename "$APP_FILE" --type merge --output json \
        --patch "{\"spec\": {\"defaultRepo\": \"$REPOSITORY\", \"defaultTag\": \"$TAG\"}}" |
        kubectl apply --namespace "$NAMESPACE" --filename -
      kubectl wait --namespace "$NAMESPACE" --filename "$APP_FILE" --for condition=Ready --timeout 3m

serviceAccount: projects/${PROJECT_ID}/serviceAccounts/pod-broker-app-build@${PROJECT_ID}.iam.gserviceaccount.com
options:
  logging: CLOUD_LOGGING_ONLY # a build that names its account must say where its log goes
timeout: 3600s
