FROM debian:bookworm-slim

COPY . /usr/src/desktop
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/src/desktop/packages.txt \
      apt-get install -y --no-install-recommends \
 && /usr/src/desktop/furnish / \
 && rm -rf /var/lib/apt/lists/*

USER 1000:1000
ENV HOME=/home/user
EXPOSE 6080
CMD ["desktop"]
