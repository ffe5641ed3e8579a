package dev.podbroker.doctor;

/**
 * One thing that a check found.
 *
 * @param remedy what to do about it; empty if all is well
 */
public record Diagnosis(Level level, String finding, String remedy) {
    public enum Level {
        OK,
        SKIPPED,
        /** It works, or may, but someone should look. */
        WARNING,
        FAILURE
    }

    static Diagnosis ok(String finding) {
        return new Diagnosis(Level.OK, finding, "");
    }

    static Diagnosis warning(String finding, String remedy) {
        return new Diagnosis(Level.WARNING, finding, remedy);
    }

    static Diagnosis failure(String finding, String remedy) {
        return new Diagnosis(Level.FAILURE, finding, remedy);
    }
}
