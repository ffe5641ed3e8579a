package launch;

/** The same web server, as an app and as a bare pod. */
final class Manifests {
    static final String APP = "httpd";
    static final int PORT = 8080;

    /** Serves what {@link Page} reads. httpd as PID 1 would ignore SIGTERM. */
    private static final String COMMAND = "[sh, -c, 'trap exit TERM; read up idle </proc/uptime;"
            + " echo $HOSTNAME $up >/tmp/index.html; httpd -f -p " + PORT + " -h /tmp & wait']";

    private Manifests() {}

    static String app(String name, int poolSize) {
        return """
                apiVersion: gcp.solutions/v1
                kind: BrokerAppConfig
                metadata: {name: %s}
                spec:
                  defaultRepo: localhost/busybox
                  defaultTag: "1"
                  container: {port: %d, command: %s}
                  warmPool: {size: %d}
                """.formatted(name, PORT, COMMAND, poolSize);
    }

    /** Its pods wait for a scheduler that does not exist. */
    static String parkedApp(String name) {
        return app(name, 0) + "  podTemplate: {spec: {schedulerName: nobody}}\n";
    }

    static String pod(String name) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s}
                spec:
                  automountServiceAccountToken: false
                  enableServiceLinks: false
                  restartPolicy: Never
                  terminationGracePeriodSeconds: 10
                  securityContext: {seccompProfile: {type: RuntimeDefault}}
                  containers:
                    - name: app
                      image: localhost/busybox:1
                      command: %s
                      ports: [{containerPort: %d}]
                      securityContext: {allowPrivilegeEscalation: false}
                """.formatted(name, COMMAND, PORT);
    }
}
