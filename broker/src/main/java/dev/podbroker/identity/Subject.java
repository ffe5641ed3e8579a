package dev.podbroker.identity;

/** An account at a provider. Unlike an address, it is never given to someone else. */
public record Subject(String issuer, String id) {}
