package launch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** Where the broker's threads spend a launch's CPU, by Flight Recorder's CPU-time samples. They need JDK 25. */
record Profile(Path files, Broker broker, Samples samples, int crowdSize, List<String> brokerPids) {
    private static final String SAMPLE = "jdk.CPUTimeSample";

    private enum Layer {
        CLIENT("jdk.internal.net.http.", "sun.security.", "com.sun.crypto.", "io.fabric8.kubernetes.client."),
        JSON("tools.jackson."),
        SERVER("io.netty.channel.", "io.netty.handler.", "reactor.", "org.springframework."),
        OWN("dev.podbroker."),
        OTHER;

        @SuppressWarnings("ImmutableEnumChecker") // List.of
        private final List<String> packages;

        Layer(String... packages) {
            this.packages = List.of(packages);
        }

        /** That of the innermost frame which has one. */
        static Layer of(RecordedStackTrace stack) {
            return Stream.ofNullable(stack)
                    .flatMap(known -> known.getFrames().stream())
                    .map(frame -> frame.getMethod().getType().getName())
                    .flatMap(type -> Stream.of(values())
                            .filter(layer -> layer.packages.stream().anyMatch(type::startsWith)))
                    .findFirst()
                    .orElse(OTHER);
        }
    }

    private record Span(Instant from, Instant to) {
        boolean holds(Instant time) {
            return !time.isBefore(from) && time.isBefore(to);
        }
    }

    void measure(int launches) throws Exception {
        List<String> regular = broker.newUsers(1);
        launch(regular); // Their first visit.
        for (String pid : brokerPids) {
            jcmd(
                    pid,
                    "JFR.start name=bench settings=none +%1$s#enabled=true +%1$s#throttle=2ms +%1$s#stackTrace=true"
                            .formatted(SAMPLE));
        }
        List<Span> singles = new ArrayList<>();
        for (int i = 0; i < launches; i++) {
            singles.add(launch(regular));
        }
        List<Span> crowds = List.of(launch(broker.newUsers(crowdSize)), launch(broker.newUsers(crowdSize)));

        List<RecordedEvent> events = new ArrayList<>();
        for (String pid : brokerPids) {
            Path recording = files.resolve(pid + ".jfr");
            jcmd(pid, "JFR.stop name=bench filename=" + recording);
            events.addAll(RecordingFile.readAllEvents(recording));
        }
        events.removeIf(event -> !event.getEventType().getName().equals(SAMPLE));
        report("profile-returning", events, singles, launches);
        report("profile-crowd", events, crowds, crowds.size() * crowdSize);
    }

    /** The span ends at the last first byte, before the sessions are stopped. */
    private Span launch(List<String> users) throws Exception {
        Instant from = Instant.now();
        Start start = broker.start(Manifests.APP, users);
        Span span = new Span(from, Instant.now());
        broker.stopCold(users, start);
        return span;
    }

    private void report(String series, List<RecordedEvent> events, List<Span> spans, int launches) throws IOException {
        Map<Layer, Double> millis = new EnumMap<>(Layer.class);
        for (RecordedEvent event : events) {
            if (spans.stream().anyMatch(span -> span.holds(event.getStartTime()))) {
                double period = event.getDuration("samplingPeriod").toNanos() / 1e6;
                millis.merge(Layer.of(event.getStackTrace()), period, Double::sum);
            }
        }
        Checks.require(!millis.isEmpty(), "the recordings have no sample for " + series);
        for (Layer layer : Layer.values()) {
            samples.add(
                    series + "-" + layer.name().toLowerCase(Locale.ROOT), millis.getOrDefault(layer, 0.0) / launches);
        }
    }

    private static void jcmd(String pid, String command) throws IOException, InterruptedException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), pid, command)
                .inheritIO()
                .start();
        Checks.require(jcmd.waitFor() == 0, "jcmd failed for " + command);
    }
}
