# ttyd's own image has no account but root's, so only its static program is taken.
FROM docker.io/tsl0922/ttyd:1.7.7 AS ttyd

FROM debian:bookworm-slim

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates curl git less nano procps \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --user-group --create-home --shell /bin/bash user
COPY --from=ttyd /usr/bin/ttyd /usr/local/bin/
COPY ttyd-with-secret /usr/local/bin/

USER 1000:1000
ENV HOME=/home/user LANG=C.UTF-8
WORKDIR /home/user
EXPOSE 7681
