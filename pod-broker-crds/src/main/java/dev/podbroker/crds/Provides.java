package dev.podbroker.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Objects that an app needs beside its pod. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public class Provides {
    @JsonPropertyDescription("Names of Secrets. The broker's own are refused.")
    public @Nullable List<String> secrets;

    @JsonPropertyDescription("Names of ConfigMaps.")
    public @Nullable List<String> configMaps;
}
