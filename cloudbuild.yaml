# Takes a Google Cloud project to a launcher behind HTTPS. Run infra/gke/bootstrap once, and then:
#
#   gcloud builds submit --substitutions=_REGION=europe-west4,_DOMAIN=apps.example.com,_ADMIN=you@example.com
#
# docs/gke.md explains each substitution. None is a secret. Lists have spaces, as commas separate substitutions.

substitutions:
  _ACTION: apply # or plan, or destroy
  _REGION: ""
  _DOMAIN: ""
  _DNS_ZONE: ""
  _ADMIN: ""
  _USERS: ""
  _AUTH: iap
  _OIDC_ISSUER: https://accounts.google.com
  _APPS: sketchpad terminal desktop jupyterlab code-server
  _TEST: "true"
  _CONFIRM: ""

# A step ends at once if it has no part in the action.
steps:
  - id: check
    name: gcr.io/google.com/cloudsdktool/google-cloud-cli:slim
    entrypoint: bash
    args: [infra/gke/check]
    env:
      - PROJECT_ID=${PROJECT_ID}
      - ACTION=${_ACTION}
      - REGION=${_REGION}
      - DOMAIN=${_DOMAIN}
      - DNS_ZONE=${_DNS_ZONE}
      - ADMIN=${_ADMIN}
      - USERS=${_USERS}
      - AUTH=${_AUTH}
      - OIDC_ISSUER=${_OIDC_ISSUER}
      - APPS=${_APPS}
      - TEST=${_TEST}
      - CONFIRM=${_CONFIRM}

  - id: tools
    name: gcr.io/cloud-builders/docker
    args: [build, --tag, pod-broker-tools, infra/gke/tools]

  - id: plan
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/plan]

  - id: test
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/build-jar]

  # Before the images, since it makes their registry.
  - id: provision
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/provision]

  - id: push-broker
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/push-broker]

  - id: push-apps
    name: gcr.io/cloud-builders/docker
    waitFor: [provision]
    entrypoint: bash
    args: [infra/gke/push-apps]

  # Nothing runs beside this or Terraform. A failing step ends the others, which would leave a lock behind.
  - id: deploy
    name: pod-broker-tools
    waitFor: [push-broker, push-apps]
    entrypoint: bash
    args: [infra/gke/deploy]

  - id: register-apps
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/register-apps]

  - id: doctor
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/doctor]

  - id: finish
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/finish]

  - id: destroy
    name: pod-broker-tools
    entrypoint: bash
    args: [infra/gke/destroy]

serviceAccount: projects/${PROJECT_ID}/serviceAccounts/pod-broker-build@${PROJECT_ID}.iam.gserviceaccount.com
# A build that names its account must say where its log goes, and gcloud shows only one that is in a bucket.
logsBucket: gs://${PROJECT_ID}_cloudbuild/logs
timeout: 10800s
