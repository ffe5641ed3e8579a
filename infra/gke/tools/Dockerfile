# What the steps of cloudbuild.yaml run in. No public image has all of these. The versions are those of the tests.
FROM docker.io/library/maven:3.9-eclipse-temurin-17 AS maven
FROM ghcr.io/opentofu/opentofu:1.11.5-minimal AS tofu
FROM docker.io/alpine/helm:4.2.0 AS helm

FROM gcr.io/google.com/cloudsdktool/google-cloud-cli:slim

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      google-cloud-cli-gke-gcloud-auth-plugin jq kubectl openssl procps \
 && rm -rf /var/lib/apt/lists/*
COPY --from=maven /opt/java/openjdk /opt/java/openjdk
COPY --from=maven /usr/share/maven /usr/share/maven
COPY --from=tofu /usr/local/bin/tofu /usr/local/bin/
COPY --from=helm /usr/bin/helm /usr/local/bin/

# Of a step's files, only /workspace and /builder/home reach the next.
ENV JAVA_HOME=/opt/java/openjdk \
    LANG=C.UTF-8 \
    MAVEN_ARGS=-Dmaven.repo.local=/builder/home/.m2/repository \
    PATH=/opt/java/openjdk/bin:/usr/share/maven/bin:$PATH
