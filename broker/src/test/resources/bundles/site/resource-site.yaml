# A small site for BusyBox: a page, a note kept in /home, a WebSocket that echoes, and a way to quit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: site
data:
  start: |
    trap 'exit 0' TERM
    mkdir -p /tmp/www/cgi-bin
    cp /site/index.html /tmp/www/
    cp /site/note /site/quit /tmp/www/cgi-bin/
    ln -s /home /tmp/www/home
    httpd -f -p 8080 -h /tmp/www &
    wait
  index.html: |
    <!doctype html>
    <title>Notes</title>
    <input id="note" aria-label="Note">
    <button onclick="post('note', note.value)">Keep</button>
    <button onclick="post('quit', '')">Quit</button>
    <p id="answer"></p>
    <p id="echo"></p>
    <script>
      async function post(program, body) {
        answer.textContent = await (await fetch('cgi-bin/' + program, {method: 'POST', body})).text();
      }
      function connect() {
        const socket = new WebSocket(new URL('socket', location.href.replace(/^http/, 'ws')));
        socket.onopen = () => socket.send('ping');
        socket.onmessage = message => echo.textContent = message.data;
        socket.onerror = () => setTimeout(connect, 200);
      }
      connect();
    </script>
  note: |
    #!/bin/sh
    { head -c "$CONTENT_LENGTH"; echo; } >>/home/notes.txt
    printf 'Content-Type: text/plain\n\nkept'
  quit: |
    #!/bin/sh
    printf 'Content-Type: text/plain\n\n'
    { printf 'DELETE %s HTTP/1.1\r\nHost: %s\r\nCookie: %s\r\n\r\n' "$QUIT_PATH" "$DOMAIN" "$COOKIE"; sleep 5; } |
      nc "${BROKER%:*}" "${BROKER#*:}"
  socket: |
    #!/bin/sh
    while read -r name value && [ "${#name}" -gt 1 ]; do
      case $name in [Ss]ec-[Ww]eb[Ss]ocket-[Kk]ey:) key=$(echo "$value" | tr -d '\r') ;; esac
    done
    accept=$(printf '%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11' "$key" | sha1sum | cut -c1-40 | xxd -r -p | base64)
    printf 'HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n'
    printf 'Sec-WebSocket-Accept: %s\r\n\r\n' "$accept"
    # One masked frame of four bytes.
    set -- $(dd bs=1 count=10 2>/dev/null | od -An -tu1)
    printf '8104%02x%02x%02x%02x' $(($3 ^ $7)) $(($4 ^ $8)) $(($5 ^ $9)) $(($6 ^ ${10})) | xxd -r -p
    cat >/dev/null
