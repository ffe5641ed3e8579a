package dev.podbroker.server;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the JVM took the image's AOT cache. One that it refuses costs only speed, so it would go unseen. */
enum AotCache {
    NOT_IN_THE_IMAGE,
    ABSENT,
    REFUSED,
    IN_USE;

    private static final Logger log = LoggerFactory.getLogger(AotCache.class);

    /** The image's build sets the property. A JVM that refuses a cache shares no classes, not even the JDK's. */
    static AotCache ofThisProcess() {
        return switch (System.getProperty("podbroker.aot-cache", "")) {
            case "present" -> System.getProperty("java.vm.info", "").contains("sharing") ? IN_USE : REFUSED;
            case "absent" -> ABSENT;
            default -> NOT_IN_THE_IMAGE;
        };
    }

    void report() {
        switch (this) {
            case NOT_IN_THE_IMAGE -> {}
            case IN_USE -> log.info("The image's AOT cache is in use");
            case ABSENT -> log.info("The image was built without an AOT cache, so it starts more slowly");
            case REFUSED ->
                log.warn("The image's AOT cache is not in use, so it starts more slowly."
                        + " It does not suit this JVM, its options or its jars; see docs/image.md");
        }
    }
}
