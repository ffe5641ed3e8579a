package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Times of the week at which something has another size. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class WeeklySchedule {
    public static final int MAX_WINDOWS = 64;

    @JsonPropertyDescription("The zone whose clocks the windows follow, such as Europe/Berlin or UTC.")
    @Required
    public @Nullable String timeZone;

    @JsonPropertyDescription("The times that have a size of their own. Where they overlap, the largest size counts.")
    @Required
    @Size(max = MAX_WINDOWS)
    public @Nullable List<Window> windows;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public static class Window {
        @JsonPropertyDescription("The days on which the window opens. Default: every day.")
        public @Nullable List<Day> days;

        @JsonPropertyDescription("When it opens, such as 08:45.")
        @Required
        public @Nullable String from;

        @JsonPropertyDescription("When it closes, such as 17:00 or 24:00. A time before from is on the next day.")
        @Required
        public @Nullable String to;

        @JsonPropertyDescription("The size while it is open.")
        @Required
        @Min(0)
        public @Nullable Integer size;
    }

    public enum Day {
        @JsonProperty("Mon")
        MON,
        @JsonProperty("Tue")
        TUE,
        @JsonProperty("Wed")
        WED,
        @JsonProperty("Thu")
        THU,
        @JsonProperty("Fri")
        FRI,
        @JsonProperty("Sat")
        SAT,
        @JsonProperty("Sun")
        SUN
    }
}
