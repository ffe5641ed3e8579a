package dev.podbroker.cluster;

import static dev.podbroker.testing.Waits.eventually;

import dev.podbroker.store.Json;
import dev.podbroker.testing.Client;
import java.util.List;

/** Two apps that tell who has been in their pod: a cold one with a home, and a warm one with a pool. */
record DrillApps(String cold, String warm) {
    /**
     * A WebSocket gets a frame twice a second, as many as it takes at /fast, or 2048 at /burst. Any other request gets
     * three lines: the pod's name, everybody who has called it, and the notes in the home, to which /note/WORD adds one.
     */
    private static final String SERVER = """
            read -r method path version || exit
            while read -r line; line=${line%?}; [ -n "$line" ]; do
              case $line in
                [Ss]ec-[Ww]eb[Ss]ocket-[Kk]ey:*) key=${line#*: } ;;
                [Xx]-[Ff]orwarded-[Ee]mail:*) : > "/tmp/callers/${line#*: }" ;;
              esac
            done
            if [ -z "$key" ]; then
              case $path in /note/*) : > "$NOTES/${path#/note/}" ;; esac
              cd /tmp/callers; set -- *; callers=$*
              cd "$NOTES"; set -- *
              body="$HOSTNAME
            $callers
            $*"
              printf 'HTTP/1.1 200 OK\\r\\nConnection: close\\r\\nContent-Length: %s\\r\\n\\r\\n%s' ${#body} "$body"
              exit
            fi
            accept=`printf %s "${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11" | sha1sum | cut -c1-40 | xxd -r -p | base64`
            printf 'HTTP/1.1 101 OK\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\nSec-WebSocket-Accept: %s\\r\\n\\r\\n' "$accept"
            [ "$path" = /fast ] && exec yes "`printf '\\202\\175%0124d' 0`"
            [ "$path" = /burst ] && { yes "`printf '\\202\\175%0124d' 0`" | head -n 2048; exit; }
            while printf '\\201\\004tick'; do sleep 0.5; done
            """;

    /** Returns once the gateways behind {@code client} have had a moment to hear of them. */
    static DrillApps addTo(Installation installation, Client client, int spares) {
        DrillApps apps = new DrillApps(ClusterFixture.unique("cold"), ClusterFixture.unique("warm"));
        installation.apply(yaml(apps.cold, "$HOME/notes", "home: {size: 1Gi}") + "\n---\n"
                + yaml(apps.warm, "/tmp/notes", "warmPool: {size: " + spares + "}"));
        eventually().until(() -> client.as("anyone@example.com").appNames().containsAll(List.of(apps.cold, apps.warm)));
        apps.awaitSpares(installation, spares);
        return apps;
    }

    void awaitSpares(Installation installation, int count) {
        eventually()
                .until(
                        () -> installation.resource("brokerappconfigs", warm).at("/status/warmPool"),
                        pool -> pool.path("ready").asInt(0) >= count);
    }

    private static String yaml(String name, String notes, String more) {
        String start = "trap 'exit 0' TERM; export NOTES=" + notes
                + "; mkdir -p /tmp/callers $NOTES; nc -ll -p 8080 -e sh -c \"$0\" & wait";
        return ClusterFixture.app(
                name,
                "defaultRepo: " + Cluster.BUSYBOX + "\ndefaultTag: \"1\"\ncontainer: {port: 8080, command: "
                        + Json.text(List.of("sh", "-c", start, SERVER)) + "}\n" + more);
    }
}
