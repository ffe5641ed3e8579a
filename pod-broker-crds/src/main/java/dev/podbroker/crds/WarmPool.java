package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Pods that wait for a user. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class WarmPool {
    @JsonPropertyDescription("How many pods are kept ready.")
    @Min(0)
    public @Nullable Integer size;

    @JsonPropertyDescription("Times of the week at which the pool has another size.")
    public @Nullable WeeklySchedule schedule;
}
