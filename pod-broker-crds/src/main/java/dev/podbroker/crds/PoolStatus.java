package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How a warm pool stands. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class PoolStatus {
    @JsonPropertyDescription("How many pods are wanted now.")
    public @Nullable Integer size;

    @JsonPropertyDescription("How many could be claimed now.")
    public @Nullable Integer ready;

    @JsonPropertyDescription("How many of the ready ones run an earlier revision, and wait to be replaced.")
    public @Nullable Integer outdated;

    @JsonPropertyDescription("What keeps the pool from filling, as one word.")
    public @Nullable String reason;

    @JsonPropertyDescription("What keeps the pool from filling, for people.")
    public @Nullable String message;
}
