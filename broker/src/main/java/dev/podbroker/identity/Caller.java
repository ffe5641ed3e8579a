package dev.podbroker.identity;

import java.util.Set;

/** The verified user behind a request, with their groups. */
public record Caller(User user, Set<String> groups) {}
