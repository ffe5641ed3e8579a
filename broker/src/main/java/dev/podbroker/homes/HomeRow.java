package dev.podbroker.homes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A home, as the console and the API show it.
 *
 * @param user null if nothing names its owner any more
 * @param usedAt null if its session is gone, since that held the time
 */
public record HomeRow(
        String uid,
        String location,
        String session,
        String app,
        @Nullable String name,
        @Nullable String user,
        State state,
        @Nullable Long bytes,
        Instant createdAt,
        @Nullable Instant usedAt) {

    public enum State {
        @JsonProperty("InUse")
        IN_USE("InUse", "In use"),
        @JsonProperty("Idle")
        IDLE("Idle", "Idle"),
        @JsonProperty("AppDeleted")
        APP_DELETED("AppDeleted", "App deleted"),
        @JsonProperty("SessionDeleted")
        SESSION_DELETED("SessionDeleted", "Session deleted"),
        @JsonProperty("Deleting")
        DELETING("Deleting", "Deleting");

        private final String code;
        private final String label;

        State(String code, String label) {
            this.code = code;
            this.label = label;
        }

        /** As in JSON and in a query. */
        public String code() {
            return code;
        }

        public String label() {
            return label;
        }

        public boolean purgeable() {
            return this != IN_USE && this != DELETING;
        }
    }

    static long bytesOf(List<HomeRow> homes) {
        return homes.stream()
                .mapToLong(home -> requireNonNullElse(home.bytes(), 0L))
                .sum();
    }
}
