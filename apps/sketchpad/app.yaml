apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: sketchpad
spec:
  displayName: Sketchpad
  description: Draw on a canvas that lives on the server. Your picture is kept.
  metadata: {category: Graphics}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%23f59e0b'/%3E%3Cpath d='M12 36l2-8 17-17 6 6-17 17zM27 15l6 6M27 37h10' fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
  defaultRepo: localhost/sketchpad
  defaultTag: "1"
  container:
    port: 8080
    # The source is compiled at each start; these flags keep that quick and the process small.
    command: [java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx192m", "$(BROKER_APP_DIR)/Sketchpad.java"]
    headers:
      X-Sketchpad-Secret: "$(BROKER_SECRET)"
  home:
    size: 1Gi
    mountPath: /home/user
  userParams:
    - {name: paper, displayName: Paper, type: string, default: white, regexp: "white|cream|slate"}
