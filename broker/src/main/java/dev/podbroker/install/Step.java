package dev.podbroker.install;

/** One line of a plan. Making a step checks it, and only running it changes anything. */
record Step(String planned, String done, Runnable action) {
    enum Verb {
        APPLY("apply", "Applied"),
        CREATE("create", "Created"),
        DELETE("delete", "Deleted"),
        REPLACE("replace", "Replaced"),
        MIGRATE("migrate", "Migrated"),
        AWAIT("wait for", "Waited for"),
        PROVE("prove", "Proved");

        private final String present;
        private final String past;

        Verb(String present, String past) {
            this.present = present;
            this.past = past;
        }

        Step of(String object, Runnable action) {
            return new Step("Would " + present + " " + object, past + " " + object, action);
        }
    }

    static Step note(String text) {
        return new Step(text, text, () -> {});
    }

    static Step warning(String text) {
        return note("Warning: " + text);
    }
}
